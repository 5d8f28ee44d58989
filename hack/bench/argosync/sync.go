package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/argoproj/gitops-engine/pkg/diff"
	"github.com/argoproj/gitops-engine/pkg/health"
	"github.com/argoproj/gitops-engine/pkg/sync"
	"github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/sync/hook"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"github.com/argoproj/gitops-engine/pkg/utils/tracing"
	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/kubectl/pkg/util/openapi"
)

const (
	manager  = "argocd-controller"
	revision = "0123456789abcdef0123456789abcdef01234567"
	// A sync takes a round for each wave, and for each hook that it deletes first.
	maxRounds = 200
)

// cluster is the engine's kubectl. It keeps one set of operations, and so parses OpenAPI once.
type cluster struct {
	kube.Kubectl
	config     *rest.Config
	client     dynamic.Interface
	mapper     meta.RESTMapper
	schemas    openapi.Resources
	parser     *managedfields.GvkParser
	operations kube.ResourceOperations
	cleanUp    func()
}

func connect(kubeconfig string) (c *cluster, err error) {
	c = &cluster{Kubectl: &kube.KubectlCmd{Log: logr.Discard(), Tracer: tracing.NopTracer{}}}
	if c.config, err = clientcmd.BuildConfigFromFlags("", kubeconfig); err != nil {
		return nil, err
	}
	c.config.QPS, c.config.Burst = 1000, 1000
	rest.SetDefaultWarningHandler(rest.NoWarnings{})
	if c.client, err = dynamic.NewForConfig(c.config); err != nil {
		return nil, err
	}
	discoverer, err := discovery.NewDiscoveryClientForConfig(c.config)
	if err != nil {
		return nil, err
	}
	c.mapper = restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(discoverer))
	if c.schemas, c.parser, err = c.LoadOpenAPISchema(c.config); err != nil {
		return nil, err
	}
	c.operations, c.cleanUp, err = c.Kubectl.ManageResources(c.config, c.schemas)
	return c, err
}

func (c *cluster) ManageResources(*rest.Config, openapi.Resources) (kube.ResourceOperations, func(), error) {
	return c.operations, func() {}, nil
}

func (c *cluster) IsNamespaced(kind schema.GroupKind) (bool, error) {
	mapping, err := c.mapper.RESTMapping(kind)
	return err == nil && mapping.Scope.Name() == meta.RESTScopeNameNamespace, err
}

// GetResourceHealth calls everything healthy, since no controller runs.
func (*cluster) GetResourceHealth(*unstructured.Unstructured) (*health.HealthStatus, error) {
	return &health.HealthStatus{Status: health.HealthStatusHealthy}, nil
}

// sync goes round as Argo CD's controller does, with the live objects read anew each time.
func (c *cluster) sync(ctx context.Context, r *request) (_ *answer, err error) {
	if refused := r.prepare(); refused != nil {
		return refused, nil
	}
	ctx, stop := context.WithCancel(ctx)
	lifted := make(chan error)
	go func() { lifted <- c.liftFinalizers(ctx, slices.Concat(r.Live, r.Manifests)) }()
	defer func() { stop(); err = errors.Join(err, <-lifted) }()

	a, started := &answer{Phase: common.OperationRunning}, metav1.Now()
	for range maxRounds {
		live, err := c.readLive(ctx, r, a.Results)
		if err != nil {
			return nil, err
		}
		if err := c.round(r, live, a, started); err != nil {
			return &answer{Phase: common.OperationError, Message: err.Error()}, nil // Argo CD, too, ends the sync so
		}
		if a.Phase.Completed() {
			return a, nil
		}
		time.Sleep(liftEvery)
	}
	if i := slices.IndexFunc(r.Manifests, func(m *unstructured.Unstructured) bool { return m.GetName() == "" && !hook.IsHook(m) }); i >= 0 {
		return failure(r.Manifests[i], "the sync waits for ever for an object with no name"), nil
	}
	return nil, fmt.Errorf("the sync does not end: %s", a.Message)
}

func (c *cluster) round(r *request, live map[kube.ResourceKey]*unstructured.Unstructured, a *answer, started metav1.Time) error {
	pairs := sync.Reconcile(r.Manifests, live, r.Namespace, c)
	// Argo CD compares before every round, whatever the options, and an error ends the sync.
	modified := &diff.DiffResultList{}
	for i, manifest := range pairs.Target {
		result, err := diff.Diff(manifest, pairs.Live[i], diff.WithLogr(logr.Discard()), diff.WithNormalizer(r),
			diff.WithGVKParser(c.parser), diff.WithManager(manager), diff.WithStructuredMergeDiff(r.has(common.SyncOptionServerSideApply)))
		if err != nil {
			*a = *failure(manifest, "the diff fails: "+err.Error())
			return nil
		}
		modified.Diffs = append(modified.Diffs, *result)
	}
	for i, manifest := range pairs.Target {
		if r.has("RespectIgnoreDifferences=true") && manifest != nil && pairs.Live[i] != nil {
			pairs.Target[i] = r.respectIgnored(manifest, pairs.Live[i])
		}
	}
	background := metav1.DeletePropagationBackground // no garbage collector runs
	run, cleanUp, err := sync.NewSyncContext(revision, pairs, c.config, c.config, c, r.Namespace, c.schemas,
		sync.WithLogr(logr.Discard()), sync.WithHealthOverride(c), sync.WithInitialState(a.Phase, a.Message, a.Results, started),
		sync.WithPrune(true), sync.WithPruneConfirmed(true), sync.WithPrunePropagationPolicy(&background),
		sync.WithPruneLast(r.has(common.SyncOptionPruneLast)),
		sync.WithManifestValidation(!r.has(common.SyncOptionsDisableValidation)),
		sync.WithReplace(r.has(common.SyncOptionReplace)),
		sync.WithServerSideApply(r.has(common.SyncOptionServerSideApply)), sync.WithServerSideApplyManager(manager),
		sync.WithClientSideApplyMigration(!r.has(common.SyncOptionDisableClientSideApplyMigration), ""),
		sync.WithResourceModificationChecker(r.has(common.SyncOptionApplyOutOfSyncOnly), modified))
	if err != nil {
		return err
	}
	defer cleanUp()
	run.Sync()
	a.Phase, a.Message, a.Results = run.GetState()
	return nil
}

func (c *cluster) resource(kind schema.GroupVersionKind, namespace string) (dynamic.ResourceInterface, error) {
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return nil, err
	}
	if mapping.Scope.Name() != meta.RESTScopeNameNamespace {
		namespace = ""
	}
	return c.client.Resource(mapping.Resource).Namespace(namespace), nil
}

// readLive also reads what the sync has sent, for the hooks that it has named.
func (c *cluster) readLive(ctx context.Context, r *request, sent []common.ResourceSyncResult) (map[kube.ResourceKey]*unstructured.Unstructured, error) {
	type reference struct {
		kind schema.GroupVersionKind
		name string
	}
	references := map[reference]bool{}
	for _, obj := range slices.Concat(r.Live, r.Manifests) {
		references[reference{obj.GroupVersionKind(), obj.GetName()}] = true
	}
	for _, result := range sent {
		references[reference{result.ResourceKey.GroupKind().WithVersion(result.Version), result.ResourceKey.Name}] = true
	}
	found := map[kube.ResourceKey]*unstructured.Unstructured{}
	for ref := range references {
		if ref.name == "" {
			continue
		}
		resource, err := c.resource(ref.kind, r.Namespace)
		if err != nil {
			return nil, err
		}
		switch live, err := resource.Get(ctx, ref.name, metav1.GetOptions{}); {
		case apierrors.IsNotFound(err):
		case err != nil:
			return nil, err
		case r.manages(live) || (live.GetGenerateName() != "" && r.ownerOf(live) == r.Name):
			found[kube.GetResourceKey(live)] = live
		}
	}
	return found, nil
}

const liftEvery = 20 * time.Millisecond

// liftFinalizers lets deleted objects go, as their controllers would, until ctx is done.
func (c *cluster) liftFinalizers(ctx context.Context, objects []*unstructured.Unstructured) error {
	// Force and auth reconcile look at once whether the object has gone. To lift a finalizer
	// in that moment would make their outcome a matter of chance.
	pollsToWait := func(obj *unstructured.Unstructured) int {
		if strings.HasSuffix(obj.GetKind(), "Binding") {
			return 24 // auth reconcile tries three times
		}
		return 6
	}
	waited := map[string]int{}
	for ; ctx.Err() == nil; time.Sleep(5 * liftEvery) {
		for _, obj := range objects {
			// Admission gives a new claim one.
			if obj.GetName() == "" || (len(obj.GetFinalizers()) == 0 && obj.GetKind() != kube.PersistentVolumeClaimKind) {
				continue
			}
			resource, err := c.resource(obj.GroupVersionKind(), obj.GetNamespace())
			if err != nil {
				return err
			}
			live, err := resource.Get(ctx, obj.GetName(), metav1.GetOptions{})
			if err == nil && live.GetDeletionTimestamp() != nil && !hook.HasHookFinalizer(live) {
				if waited[obj.GetKind()]++; waited[obj.GetKind()]%pollsToWait(obj) != 0 {
					continue
				}
				_, err = resource.Patch(ctx, obj.GetName(), types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`), metav1.PatchOptions{})
			}
			if err != nil && !apierrors.IsNotFound(err) && ctx.Err() == nil {
				return err
			}
		}
	}
	return nil
}
