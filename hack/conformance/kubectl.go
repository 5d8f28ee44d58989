package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/jonboulle/clockwork"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/openapi3"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kubectl/pkg/cmd/apply"
	"k8s.io/kubectl/pkg/util"
	"k8s.io/kubectl/pkg/util/openapi"
)

const clientSideManager = "kubectl-client-side-apply"

// strictSince is the first release that refuses unknown fields when asked to.
const strictSince = 25

var errNoPatch = errors.New("kubectl cannot compute a patch")

// kubectl holds the OpenAPI documents that kubectl's patcher reads, parsed once
// where the program parses them for each object.
type kubectl struct {
	openapi3.Root
	version2 *openapi.CachedOpenAPIParser
	version3 sync.Map
}

func newKubectl(client *discovery.DiscoveryClient) *kubectl {
	return &kubectl{Root: openapi3.NewRoot(client.OpenAPIV3()), version2: openapi.NewOpenAPIParser(client)}
}

func (k *kubectl) OpenAPISchema() (openapi.Resources, error) { return k.version2.Parse() }

func (k *kubectl) GVSpec(version schema.GroupVersion) (*spec3.OpenAPI, error) {
	load, _ := k.version3.LoadOrStore(version, sync.OnceValues(func() (*spec3.OpenAPI, error) { return k.Root.GVSpec(version) }))
	return get[func() (*spec3.OpenAPI, error)](load)()
}

// applyClientSide is kubectl apply. live is nil if the object does not exist.
func (c *client) applyClientSide(ctx context.Context, desired, live object, dryRun bool) (object, error) {
	confine(desired)
	// The program reads a manifest's metadata into its Go type first.
	if err := json.Unmarshal(encode(desired["metadata"]), new(metav1.ObjectMeta)); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoPatch, err)
	}
	manifest := &unstructured.Unstructured{Object: clone(desired)}
	if live == nil {
		if err := util.CreateApplyAnnotation(manifest, unstructured.UnstructuredJSONScheme); err != nil {
			return nil, err
		}
		dropNulls(manifest.Object)
		return c.create(ctx, manifest.Object, write{manager: clientSideManager, dryRun: dryRun, strict: true})
	}
	modified, err := util.GetModifiedConfiguration(manifest, true, unstructured.UnstructuredJSONScheme)
	if err != nil {
		return nil, err
	}
	patcher := apply.Patcher{
		Mapping:       c.mapping,
		Helper:        resource.NewHelper(c.rest, c.mapping).DryRun(dryRun).WithFieldManager(clientSideManager).WithFieldValidation("Strict"),
		Overwrite:     true,
		BackOff:       clockwork.NewRealClock(),
		OpenAPIGetter: c.kubectl,
		OpenAPIV3Root: c.kubectl,
	}
	patch, result, err := patcher.Patch(&unstructured.Unstructured{Object: live}, modified, "manifest", namespace, nameOf(desired), io.Discard)
	if err != nil && patch == nil {
		return nil, fmt.Errorf("%w: %s", errNoPatch, lastLine(err.Error()))
	}
	if err != nil {
		return nil, err
	}
	return decode(encode(result))
}

// applyWithProgram runs the kubectl program, and returns the object that it prints.
func (h *history) applyWithProgram(ctx context.Context, flags ...string) (object, error) {
	confine(h.desired)
	// With an older server kubectl validates by itself, which the suite does not imitate.
	validate := fmt.Sprintf("--validate=%t", h.minor >= strictSince)
	servers := h.suite.servers
	cmd := servers.Command(ctx, servers.Program("kubectl"), append([]string{"apply", validate, "--output=json", "--filename=-"}, flags...)...)
	cmd.Stdin = bytes.NewReader(encode(h.desired))
	output, err := outputOf(cmd)
	if err != nil {
		return nil, err
	}
	return decode(output)
}

// byKubectlServerSide cannot be a dry run, since kubectl then leaves out the
// writes that take over the fields of its client-side applies.
func (h *history) byKubectlServerSide(ctx context.Context, _ bool) (object, error) {
	if _, err := h.applyWithProgram(ctx, "--server-side"); err != nil {
		return nil, err
	}
	return h.get(ctx, nameOf(h.desired))
}
