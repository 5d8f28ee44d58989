package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/livediff/livediff/diff"
)

var steps = []struct {
	name string
	play func(*trial, context.Context) error
}{
	{"create", (*trial).create},
	{"others write", (*trial).letOthersWrite},
	{"remove", (*trial).remove},
	{"hand edit", (*trial).editByHand},
	{"refusal", (*trial).changeSelector},
	{"stale reads", (*trial).readStale},
}

const (
	withDebug    = "labels 3, [app web:1 DEBUG debugger example.com/debugger:1], ports [80 6060], backup {[{orders 7} {traces 1}] [tmp] {debug}}"
	withoutDebug = "labels 0, [app web:2], ports [80], backup {[{orders 7}] [] {}}"
	ownValues    = `, replicas 1, dns ""`
	othersValues = `, replicas 2, dns "web"`
)

// describe fails until Kubernetes' own controller has seen the Deployment, and given it a revision.
func (t *trial) describe(ctx context.Context) (string, error) {
	deployment, service, backup, key := &appsv1.Deployment{}, &corev1.Service{}, &Backup{}, client.ObjectKeyFromObject(t.shop)
	if err := errors.Join(t.user.Get(ctx, key, deployment), t.user.Get(ctx, key, service), t.user.Get(ctx, key, backup)); err != nil {
		return "", fmt.Errorf("%w\nlast reconcile: %+v", err, t.last.Load())
	}
	if deployment.Status.ObservedGeneration != deployment.Generation || deployment.Annotations["deployment.kubernetes.io/revision"] == "" {
		return "", errors.New("the Deployment does not come to rest")
	}
	return summary(deployment, service, backup), nil
}

func summary(deployment *appsv1.Deployment, service *corev1.Service, backup *Backup) string {
	var containers, ports []any
	for _, container := range deployment.Spec.Template.Spec.Containers {
		containers = append(containers, container.Name+" "+container.Image)
		for _, variable := range container.Env {
			containers = append(containers, variable.Name)
		}
	}
	for _, port := range service.Spec.Ports {
		ports = append(ports, port.Port)
	}
	return fmt.Sprintf("labels %d, %v, ports %v, backup %v, replicas %d, dns %q", len(deployment.Labels)+len(service.Labels)+len(backup.Labels),
		containers, ports, backup.Spec, *deployment.Spec.Replicas, service.Annotations["dns.example.com/name"])
}

func (t *trial) patch(ctx context.Context, manager string, obj client.Object, patch string) error {
	return t.user.Patch(ctx, obj, client.RawPatch(types.MergePatchType, []byte(patch)), client.FieldOwner(manager))
}

func (t *trial) create(ctx context.Context) error {
	t.shop.Spec = ShopSpec{App: "web", Image: "web:1", Debug: true}
	if err := t.user.Create(ctx, t.shop); err != nil {
		return err
	}
	return t.settle(ctx, withDebug+ownValues)
}

func (t *trial) letOthersWrite(ctx context.Context) error {
	before := t.writes.Load()
	err := errors.Join(
		t.patch(ctx, "autoscaler", t.shop.deployment(), `{"spec": {"replicas": 2}}`),
		t.patch(ctx, "dns", t.shop.service(), `{"metadata": {"annotations": {"dns.example.com/name": "web"}}}`),
		t.settle(ctx, withDebug+othersValues))
	if err == nil && t.writes.Load() != before {
		err = errors.New("the operator wrote")
	}
	return err
}

func (t *trial) remove(ctx context.Context) error {
	before, after, key := &corev1.Service{}, &corev1.Service{}, client.ObjectKeyFromObject(t.shop)
	t.shop.Spec.Image, t.shop.Spec.Debug = "web:2", false
	err := errors.Join(t.user.Get(ctx, key, before), t.user.Update(ctx, t.shop), t.settle(ctx, withoutDebug+othersValues), t.user.Get(ctx, key, after))
	if err == nil && (before.Spec.ClusterIP != after.Spec.ClusterIP || before.Spec.Ports[0] != after.Spec.Ports[0]) {
		err = errors.New("the Service has another address or node port")
	}
	return err
}

// editByHand changes what the operator sets and, where that counts, adds to it.
func (t *trial) editByHand(ctx context.Context) error {
	err := t.patch(ctx, "kubectl-edit", t.shop.backup(), `{"spec": {"targets": []}}`)
	if t.strict || t.mode == diff.Put {
		err = errors.Join(err,
			t.patch(ctx, "kubectl-edit", t.shop.service(), `{"spec": {"ports": [{"name": "http", "port": 81}]}}`),
			t.patch(ctx, "kubectl-edit", t.shop.deployment(), `{"metadata": {"labels": {"by": "hand"}}}`))
	}
	image := `[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "web:hotfix"}]`
	return errors.Join(err,
		t.user.Patch(ctx, t.shop.deployment(), client.RawPatch(types.JSONPatchType, []byte(image)), client.FieldOwner("kubectl-edit")),
		t.settle(ctx, withoutDebug+othersValues))
}

func (t *trial) changeSelector(ctx context.Context) error {
	before := t.writes.Load()
	t.shop.Spec.App = "store"
	done, err := t.poke(ctx)
	if err == nil && (!errors.Is(done.err, diff.ErrRefused) || t.writes.Load() != before) {
		err = fmt.Errorf("want a refusal and no write, got %+v", done)
	}
	return err
}

// staleReader answers each Get with one object, or with none.
type staleReader struct {
	client.Client
	seen *corev1.ConfigMap
}

func (r staleReader) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if r.seen == nil {
		return apierrors.NewNotFound(corev1.Resource("configmaps"), key.Name)
	}
	r.seen.DeepCopyInto(into.(*corev1.ConfigMap))
	return nil
}

// readStale requires that the server refuses a write made from a read that missed a
// creation, a change or a deletion.
func (t *trial) readStale(ctx context.Context) error {
	settings := func(value string) *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: t.shop.childMeta(), Data: map[string]string{"a": value}}
	}
	operator, first := *t.operator, settings("")
	ensure := func(seen *corev1.ConfigMap, value string) error {
		operator.client = staleReader{t.operator.client, seen}
		return operator.ensure(ctx, settings(value), &corev1.ConfigMap{})
	}
	if err := errors.Join(ensure(nil, "1"), t.user.Get(ctx, client.ObjectKeyFromObject(first), first), ensure(first, "2")); err != nil {
		return err
	}
	answers := []error{ensure(nil, "3"), ensure(first, "3")}
	if err := t.user.Delete(ctx, settings("")); err != nil {
		return err
	}
	answers = append(answers, ensure(first, "3"))
	if slices.ContainsFunc(answers, func(err error) bool {
		return !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) && !apierrors.IsNotFound(err)
	}) {
		return fmt.Errorf("want three conflicts, got %v", answers)
	}
	return nil
}
