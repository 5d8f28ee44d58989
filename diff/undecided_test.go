package diff_test

import (
	"encoding/base64"
	"errors"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/tree"
)

func TestUnknownValues(t *testing.T) {
	const (
		sops     = `sops: {mac: "ENC[m]", version: 3.9.0}`
		one, two = `"ENC[AES256_GCM,data:q]"`, `"ENC[AES256_GCM,data:r]"`
		stored   = `metadata: {resourceVersion: "1"}, `
	)
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	file, otherFile, variable := encode("key: ENC[AES256_GCM,data:q]\n"), encode("key: ENC[AES256_GCM,data:r]\n"), `"`+tree.Unknown("${x} is not set")+`"`
	renders := diff.Options{Mode: diff.Manifests}
	for _, c := range []struct {
		reason, kind, live, desired string
		options                     diff.Options
		want                        diff.Status
		writable                    bool
	}{
		{"in data", secret, `data: {a: eA==}`, `data: {a: ` + one + `}, ` + sops, diff.Options{}, diff.Unknown, false},
		{"in stringData", secret, `data: {a: eA==}`, `stringData: {a: ` + one + `}, ` + sops, diff.Options{}, diff.Unknown, false},
		{"ignored", secret, `data: {a: eA==}`, `stringData: {a: ` + one + `}, ` + sops, withRules(`[{ignore: [.data.a]}]`), diff.InSync, true},
		{"a new key", secret, `data: {a: eA==}`, `data: {a: eA==, b: ` + one + `}, ` + sops, diff.Options{}, diff.OutOfSync, false},
		{"beside a change", configMap, `data: {a: x, b: x}`, `data: {a: ` + one + `, b: z}, ` + sops, diff.Options{}, diff.OutOfSync, false},
		{"without SOPS it is text", configMap, `data: {a: x}`, `data: {a: "ENC[q]"}`, diff.Options{}, diff.OutOfSync, true},
		{"two ciphertexts", secret, `data: {a: ` + one + `}, ` + sops, `data: {a: ` + two + `}, ` + sops, renders, diff.Unknown, false},
		{"equal ciphertexts", secret, `data: {a: ` + one + `}, ` + sops, `data: {a: ` + one + `}, ` + sops, renders, diff.InSync, true},
		{"a number", deployment, `spec: {replicas: 2}`, `spec: {replicas: ` + one + `}, ` + sops, diff.Options{}, diff.Unknown, false},
		{"a list's key", deployment, containers(`{name: a}`), containers(`{name: `+one+`}`) + `, ` + sops, diff.Options{}, diff.Unknown, false},
		{"in a new item", deployment, containers(`{name: a}`), containers(`{name: a}, {name: b, image: `+one+`}`) + `, ` + sops, diff.Options{}, diff.OutOfSync, false},
		{"an env file", secret, stored + `data: {a: eA==}`, `data: {a: ` + encode(one[1:len(one)-1]) + `, sops_mac: eA==, sops_version: eA==}`, diff.Options{}, diff.Unknown, false},
		{"a whole file", secret, stored + `data: {a: eA==}`, `data: {a: ` + file + `}`, diff.Options{}, diff.Unknown, false},
		{"two whole files", secret, `data: {a: ` + otherFile + `}`, `data: {a: ` + file + `}`, renders, diff.Unknown, false},
		{"a file that Pods decrypt", secret, stored + `data: {a: ` + otherFile + `}`, `data: {a: ` + file + `}`, diff.Options{}, diff.OutOfSync, true},
		{"a SopsSecret", "isindir.github.com/v1alpha3 SopsSecret", `spec: {a: ` + one + `}, ` + sops, `spec: {a: ` + two + `}, ` + sops, diff.Options{}, diff.OutOfSync, true},
		{"any other unknown value", configMap, `data: {a: x}`, `data: {a: ` + variable + `}`, diff.Options{}, diff.Unknown, false},
	} {
		t.Run(c.reason, func(t *testing.T) {
			desired, live := build(c.kind, "{"+c.desired+"}"), build(c.kind, "{"+c.live+"}")
			result := mustCompare(t, c.options, desired, live)
			expect(t, "status", c.want, result.Status)
			expect(t, "ErrUnknownValue", c.want == diff.Unknown, errors.Is(result.Err, diff.ErrUnknownValue))
			var errs [7]error
			_, errs[0] = result.Patch()
			_, errs[1] = result.MergePatch()
			_, errs[2] = result.GuardedPatch()
			calls := errs[:3]
			if c.options.Mode != diff.Manifests {
				_, errs[3] = result.Predicted()
				_, errs[4] = result.Manifest()
				if calls = errs[:5]; !c.writable {
					_, errs[5] = newDiffer(c.options).Apply(desired, live)
					_, errs[6] = mustCompare(t, c.options, desired, nil).Manifest()
					calls = errs[:]
				}
			}
			for i, err := range calls {
				if (err == nil) != c.writable || (err != nil && !errors.Is(err, diff.ErrUnknownValue)) {
					t.Errorf("call %d: %v", i, err)
				}
			}
		})
	}
}

func TestWithNoRecord(t *testing.T) {
	const extra, kept = `data: {a: x, b: x}`, `data: {a: x}`
	const applied = "ci Apply {'f:data': {'f:a': {}, 'f:b': {}}}"
	for _, c := range []struct {
		story
		want diff.Status
	}{
		{story{reason: "a field may have been removed", kind: configMap, live: extra, desired: kept}, diff.Unknown},
		{story{reason: "so may an item", kind: deployment, live: containers("{name: a, env: [{name: A}, {name: B}]}"), desired: containers("{name: a, env: [{name: A}]}")}, diff.Unknown},
		{story{reason: "or a value that has a default", kind: deployment, live: "spec: {replicas: 3}", desired: "spec: {}"}, diff.Unknown},
		{story{reason: "in a kind with no CRD", kind: gadget, live: "spec: {a: 1}", desired: "spec: {}"}, diff.Unknown},
		{story{reason: "by a controller", kind: configMap, options: diff.Options{Mode: diff.Update, FieldManager: "shop"}, live: extra, desired: kept}, diff.Unknown},
		{story{reason: "another's finalizer", kind: configMap, live: "metadata: {finalizers: [example.com/a]}"}, diff.Unknown},
		{story{reason: "a change is certain", kind: configMap, live: extra, desired: `data: {a: z}`}, diff.OutOfSync},
		{story{reason: "the path is ignored", kind: configMap, options: withRules("[{ignore: [.data.b]}]"), live: extra, desired: kept}, diff.InSync},
		{story{reason: "last-applied is a record", kind: configMap, last: kept, live: extra, desired: kept}, diff.InSync},
		{story{reason: "so is anyone's managedFields", kind: configMap, managers: []string{"kubectl-create Update {'f:data': {}}"}, live: extra, desired: kept}, diff.InSync},
		{story{reason: "a sole applier may be the caller", kind: configMap, managers: []string{applied}, live: extra, desired: kept}, diff.Unknown},
		{story{reason: "unless the caller says otherwise", kind: configMap, options: diff.Options{Deployer: diff.Kubectl}, managers: []string{applied}, live: extra, desired: kept}, diff.InSync},
		{story{reason: "or another made the object", kind: configMap, managers: []string{"kubectl-create Update {'f:data': {}}", applied}, live: extra, desired: kept}, diff.InSync},
		{story{reason: "a server keeps none for a bare name", kind: "v1 ServiceAccount", live: "metadata: {uid: a, labels: {a: b}}"}, diff.InSync},
		{story{reason: "but the last key may have gone", kind: configMap, live: "{metadata: {uid: a}, data: {a: b}}"}, diff.Unknown},
		{story{reason: "defaults and addresses", kind: service, live: "spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], ports: [{port: 80, protocol: TCP}]}", desired: "spec: {ports: [{port: 80}]}"}, diff.InSync},
		{story{reason: "a controller's annotation", kind: deployment, live: "metadata: {annotations: {deployment.kubernetes.io/revision: '2'}}"}, diff.InSync},
		{story{reason: "a bound claim", kind: "v1 PersistentVolumeClaim", desired: "spec: {}",
			live: "{metadata: {finalizers: [kubernetes.io/pvc-protection], annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: a, storageClassName: b}}"}, diff.InSync},
		{story{reason: "a running Pod", kind: pod, desired: "spec: {containers: [{name: a}]}", live: `spec: {nodeName: a, priority: 0, serviceAccountName: default, volumes: [{name: kube-api-access-x}],
			containers: [{name: a, volumeMounts: [{name: kube-api-access-x, mountPath: /t}]}]}`}, diff.InSync},
		{story{reason: "Helm's marks", kind: configMap,
			live: "metadata: {labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: a, meta.helm.sh/release-namespace: b}}"}, diff.InSync},
		{story{reason: "Flux's marks", kind: configMap, live: "metadata: {labels: {kustomize.toolkit.fluxcd.io/name: a, kustomize.toolkit.fluxcd.io/namespace: b}}"}, diff.InSync},
		{story{reason: "Argo CD's mark", kind: configMap, live: "metadata: {annotations: {argocd.argoproj.io/tracking-id: 'a:/ConfigMap:b/web'}}"}, diff.InSync},
	} {
		desired, live := c.objects()
		result := mustCompare(t, c.options, desired, live)
		if result.Status != c.want || errors.Is(result.Err, diff.ErrNoRecord) != (c.want == diff.Unknown) {
			t.Errorf("%s: %s, %v", c.reason, result.Status, result.Err)
		}
	}
}
