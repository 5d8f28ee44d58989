package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/livediff/livediff/diff/manifest"
)

type object = unstructured.Unstructured

//go:embed cluster.yaml
var clusterText string

// cluster is the guarded server. The suite plays its kubelet.
type cluster struct {
	client dynamic.Interface
	// shared is the part of a dump that no scenario changes.
	shared []*object
}

func parse(text string) ([]*object, error) {
	set, err := manifest.Read("scenario", strings.NewReader(text), manifest.Options{})
	if err != nil {
		return nil, fmt.Errorf("%w in\n%s", err, text)
	}
	return set.Objects, nil
}

func newCluster(ctx context.Context, config *rest.Config) (*cluster, error) {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	c := &cluster{client: client}
	objects, err := parse(clusterText)
	if err != nil {
		return nil, err
	}
	for _, obj := range objects {
		// The namespace "default" may not be there yet.
		if err := until(ctx, func() (bool, error) {
			stored, err := c.apply(ctx, obj)
			if err == nil {
				c.shared = append(c.shared, stored)
			}
			return err == nil, ignoreAbsence(err)
		}); err != nil {
			return nil, err
		}
	}
	// No node controller runs that would lift the taint of a new Node.
	if _, err := c.of("v1", "Node", "").Patch(ctx, "one", types.MergePatchType, []byte(`{"spec": {"taints": null}}`), metav1.PatchOptions{}); err != nil {
		return nil, err
	}
	classes, err := c.list(ctx, "scheduling.k8s.io/v1", "PriorityClass", "")
	c.shared = append(c.shared, classes...)
	return c, errors.Join(err, c.awaitPolicies(ctx))
}

func (c *cluster) awaitPolicies(ctx context.Context) error {
	probes, err := parse(`{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: probe}, spec: {containers: [{name: a, image: a}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: probe}, spec: {replicas: 9, selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`)
	if err != nil {
		return err
	}
	return until(ctx, func() (bool, error) {
		pod, podErr := c.apply(ctx, probes[0], metav1.DryRunAll)
		_, refusal := c.apply(ctx, probes[1], metav1.DryRunAll)
		return podErr == nil && strings.Contains(fmt.Sprint(pod.Object["spec"]), "pinned") && strings.Contains(fmt.Sprint(refusal), "at most"), nil
	})
}

func ignoreAbsence(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// patience is far more than a controller needs, so that a slow machine fails nothing.
const patience = 90 * time.Second

func until(ctx context.Context, done func() (bool, error)) error {
	return wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, patience, true, func(context.Context) (bool, error) { return done() })
}

func (c *cluster) of(apiVersion, kind, namespace string) dynamic.ResourceInterface {
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, kind))
	return c.client.Resource(resource).Namespace(namespace)
}

func (c *cluster) apply(ctx context.Context, obj *object, dryRun ...string) (*object, error) {
	return c.of(obj.GetAPIVersion(), obj.GetKind(), obj.GetNamespace()).Apply(ctx, obj.GetName(), obj, metav1.ApplyOptions{FieldManager: "kubectl", DryRun: dryRun})
}

func (c *cluster) get(ctx context.Context, like *object) (*object, error) {
	return c.of(like.GetAPIVersion(), like.GetKind(), like.GetNamespace()).Get(ctx, like.GetName(), metav1.GetOptions{})
}

func (c *cluster) list(ctx context.Context, apiVersion, kind, namespace string) (objects []*object, err error) {
	list, err := c.of(apiVersion, kind, namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		objects = append(objects, &list.Items[i])
	}
	return objects, nil
}

// startRun sends the Job that a CronJob's controller would send when its time comes.
func (c *cluster) startRun(ctx context.Context, cronJob *object) error {
	template, _, err := unstructured.NestedMap(cronJob.Object, "spec", "jobTemplate")
	if err != nil {
		return err
	}
	job := &object{Object: template}
	job.SetGroupVersionKind(cronJob.GroupVersionKind().GroupVersion().WithKind("Job"))
	job.SetNamespace(cronJob.GetNamespace())
	job.SetName(cronJob.GetName() + "-29000000")
	_, err = c.apply(ctx, job)
	return err
}

// startPods marks each Pod as ready, and returns how many there are.
func (c *cluster) startPods(ctx context.Context, namespace string) (int, error) {
	pods, err := c.list(ctx, "v1", "Pod", namespace)
	for _, pod := range pods {
		if phase, _, _ := unstructured.NestedString(pod.Object, "status", "phase"); phase != "Running" {
			ready := `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}`
			_, patchErr := c.of("v1", "Pod", namespace).Patch(ctx, pod.GetName(), types.MergePatchType, []byte(ready), metav1.PatchOptions{}, "status")
			err = errors.Join(err, ignoreAbsence(patchErr))
		}
	}
	return len(pods), err
}

func number(obj *object, keys ...string) int64 {
	n, _, _ := unstructured.NestedInt64(obj.Object, keys...)
	return n
}

// isRolledOut reports whether an object has all its Pods, made from its current template.
func (c *cluster) isRolledOut(ctx context.Context, like *object) (bool, error) {
	pods, err := c.startPods(ctx, like.GetNamespace())
	obj, getErr := c.get(ctx, like)
	if err := errors.Join(err, getErr); err != nil {
		return false, err
	}
	has := func(wanted int64, fields ...string) bool {
		for _, field := range fields {
			if number(obj, "status", field) != wanted {
				return false
			}
		}
		return number(obj, "status", "observedGeneration") == obj.GetGeneration() && int64(pods) == wanted
	}
	switch obj.GetKind() {
	case "Deployment", "StatefulSet":
		return has(number(obj, "spec", "replicas"), "replicas", "updatedReplicas", "availableReplicas"), nil
	case "ReplicaSet":
		return has(number(obj, "spec", "replicas"), "replicas", "availableReplicas"), nil
	case "DaemonSet":
		return has(1, "updatedNumberScheduled", "numberAvailable"), nil
	case "Job", "CronJob":
		return pods > 0, nil
	}
	return true, nil
}

// failures returns what controllers have said of requests that the server refused.
func (c *cluster) failures(ctx context.Context, namespace string) (messages []string, err error) {
	events, err := c.list(ctx, "v1", "Event", namespace)
	for _, event := range events {
		if message, _ := event.Object["message"].(string); event.Object["type"] == "Warning" && reasonOf(message) != "" {
			messages = append(messages, message)
		}
	}
	return messages, err
}

// reasonOf names the guard behind a server's message, or returns "".
func reasonOf(message string) string {
	for _, row := range [][2]string{
		{"violates PodSecurity", "pod-security"}, {"ValidatingAdmissionPolicy", "policy"}, {"exceeded quota", "quota"}, {"failed quota", "quota"},
		{"usage per", "limit-range"}, {"limit to request ratio", "limit-range"}, {"must be less than or equal to", "limit-range"},
		{"Overhead", "invalid"}, {"looking up service account", "not-found"}, {"no PriorityClass", "not-found"}, {"RuntimeClass", "not-found"}, {"is invalid", "invalid"},
		{"priority admission controller", "invalid"},
	} {
		if strings.Contains(message, row[0]) {
			return row[1]
		}
	}
	return ""
}
