package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"
)

const releaseNameKey = "meta.helm.sh/release-name"

// byHelm runs the Helm program on a chart that holds only the manifest. Helm's
// dry run sends no patch, so this always deploys, and then reads the object.
func byHelm(major int, flags ...string) deploy {
	return func(h *history, ctx context.Context, _ bool) (object, error) {
		chart := h.suite.servers.Path(filepath.Join("charts", h.release()))
		if err := writeChart(chart, h.desired); err != nil {
			return nil, err
		}
		verb := "upgrade"
		if h.live == nil {
			verb = "install"
		}
		args := append([]string{verb, h.release(), chart, "--namespace", namespace}, flags...)
		program := map[int]string{3: h.suite.helm3, 4: h.suite.helm4}[major]
		if _, err := outputOf(h.suite.servers.Command(ctx, program, args...)); err != nil {
			return nil, err
		}
		return h.get(ctx, nameOf(h.desired))
	}
}

func writeChart(folder string, manifest object) error {
	confine(manifest)
	text, err := yaml.Marshal(manifest)
	if err != nil {
		return err
	}
	return errors.Join(
		os.MkdirAll(filepath.Join(folder, "templates"), 0o700),
		os.WriteFile(filepath.Join(folder, "Chart.yaml"), []byte("{apiVersion: v2, name: one, version: 1.0.0}"), 0o600),
		os.WriteFile(filepath.Join(folder, "templates", "object.yaml"), text, 0o600))
}

func (h *history) release() string {
	return fmt.Sprintf("%s-%d", h.mapping.Resource.Resource, h.number)
}

func (h *history) ofRelease(request *rest.Request) *rest.Request {
	return request.AbsPath("/api/v1/namespaces", namespace, "secrets").Param("labelSelector", "owner=helm,name="+h.release())
}

// releaseRecords returns the Secret of each revision, failed ones included.
func (h *history) releaseRecords(ctx context.Context) ([]object, error) {
	list, err := answer(h.ofRelease(h.rest.Get()).Do(ctx))
	var records []object
	for _, item := range get[[]any](list, "items") {
		record := get[object](item)
		record["apiVersion"], record["kind"] = "v1", "Secret"
		records = append(records, record)
	}
	return records, err
}

func (h *history) forgetRelease(ctx context.Context) error {
	return h.ofRelease(h.rest.Delete()).Do(ctx).Error()
}
