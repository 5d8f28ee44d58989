package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// application has five objects, and takes a number and an image's tag.
const application = `---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: app-%[1]d}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: app-%[1]d}, data: {LEVEL: info, PORT: "8080"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: app-%[1]d}, data: {KEY: c2VjcmV0LXZhbHVl}}
---
{apiVersion: v1, kind: Service, metadata: {name: app-%[1]d}, spec: {selector: {app: app-%[1]d}, ports: [{port: 80, targetPort: 8080}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-%[1]d}
spec:
  selector: {matchLabels: {app: app-%[1]d}}
  template:
    metadata: {labels: {app: app-%[1]d}}
    spec:
      serviceAccountName: app-%[1]d
      containers:
      - name: app
        image: example.com/app:%[2]d
        envFrom: [{configMapRef: {name: app-%[1]d}}, {secretRef: {name: app-%[1]d}}]
        resources: {requests: {cpu: 10m, memory: 16Mi}}
`

// bench prints the medians for 500 objects, of which ten change. The commands take turns, since a machine's load drifts.
func (r *rig) bench(ctx context.Context, rounds int) error {
	for name, changed := range map[string]int{"old.yaml": 0, "new.yaml": 10} {
		var text []byte
		for i := range 100 {
			text = fmt.Appendf(text, application, i, map[bool]int{false: 1, true: 2}[i < changed])
		}
		if err := os.WriteFile(r.Path("work/testdata/"+name), text, 0o600); err != nil {
			return err
		}
	}
	err := r.play(ctx, `0 kubectl create namespace bench
		0 kubectl create clusterrolebinding bench --clusterrole cluster-admin --user reader
		0 kubectl apply -n bench -f old.yaml
		0 kubectl wait -n bench deployment/app-99 --for jsonpath={.status.replicas}=1 --timeout 2m`)
	if err != nil {
		return err
	}
	tools := []string{"kubectl livediff", "kubectl diff", "kubectl diff --server-side"}
	walls, cpus, requests := map[string][]time.Duration{}, map[string][]time.Duration{}, map[string]int{}
	for range rounds {
		for _, tool := range tools {
			before, err := r.requests()
			if err != nil {
				return err
			}
			cmd, start := r.command(ctx, tool+" -n bench -f new.yaml --token "+reader), time.Now()
			if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "example.com/app:2") {
				return fmt.Errorf("%s must find the change: %w\n%s", tool, err, out)
			}
			walls[tool] = append(walls[tool], time.Since(start))
			cpus[tool] = append(cpus[tool], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
			after, err := r.requests()
			if requests[tool] = after - before; err != nil {
				return err
			}
		}
	}
	for _, tool := range tools {
		fmt.Printf("%-27s wall %6.2f s   CPU %6.2f s   %5d requests\n", tool, median(walls[tool]), median(cpus[tool]), requests[tool])
	}
	return nil
}

func (r *rig) requests() (total int, err error) {
	verbs, err := r.audit()
	for _, count := range verbs {
		total += count
	}
	return total, err
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}
