package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/hack/internal/testserver"
)

// helmReleasesWorkflow chooses this part of the suite, which plays whole releases and not one kind's objects.
const helmReleasesWorkflow = "helm-releases"

const releaseName = "shop"

var (
	namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	secrets    = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	crds       = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
)

func (c config) playsHelmReleases() bool {
	return c.replay == "" && c.kinds.String() == "" && c.workflows.MatchString(helmReleasesWorkflow)
}

// playHelmReleases has a server of its own, since its charts add and delete CRDs.
func playHelmReleases(ctx context.Context, c config) (err error) {
	servers, err := testserver.Start(ctx, testserver.Options{Bin: c.bin, FeatureGates: c.featureGates})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, servers.Stop()) }()
	api, err := dynamic.NewForConfig(servers.Config)
	if err != nil {
		return err
	}
	version, err := discovery.NewDiscoveryClientForConfigOrDie(servers.Config).ServerVersion()
	if err != nil {
		return err
	}
	stories := helmStories(c.seed, c.count)
	runs := make([]*releaseRun, len(stories))
	group, ctx := errgroup.WithContext(ctx)
	for worker := range c.workers {
		group.Go(func() error {
			for i := worker; i < len(stories); i += c.workers {
				runs[i] = &releaseRun{
					helmStory: stories[i], servers: servers, api: api, version: version.GitVersion, namespace: fmt.Sprint("release", i),
					program: map[int]string{3: c.helm3, 4: c.helm4}[stories[i].helm.major], cache: servers.Path(fmt.Sprint("cache", worker)),
				}
				if err := runs[i].play(ctx); err != nil {
					return fmt.Errorf("%s: %w", stories[i], err)
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return reportHelmReleases(runs, c)
}

// releaseRun is one story, played in a namespace and an API group of its own.
type releaseRun struct {
	helmStory
	servers                            *testserver.Server
	api                                dynamic.Interface
	program, cache, version, namespace string

	// render and before are what livediff is given.
	render        string
	before, after []*unstructured.Unstructured
	// failure is Helm's message if it failed, and otherwise output is the release that it prints.
	failure string
	output  object
}

func (r *releaseRun) group() string { return r.namespace + ".example.com" }

func (r *releaseRun) play(ctx context.Context) (err error) {
	if err := r.create(ctx, namespaces, object{"apiVersion": "v1", "kind": "Namespace", "metadata": object{"name": r.namespace}}); err != nil {
		return err
	}
	for i, earlier := range r.history {
		if _, err := r.deploy(ctx, earlier); (err != nil) != earlier.fails {
			return errors.Join(fmt.Errorf("revision %d: expected to fail: %t", i+1, earlier.fails), err)
		}
	}
	if r.meanwhile != nil {
		if err := r.meanwhile(r, ctx); err != nil {
			return err
		}
	}
	if r.before, err = r.dump(ctx); err != nil {
		return err
	}
	if r.render, err = r.run(ctx, r.next, "template", "--include-crds"); err != nil {
		return err
	}
	if printed, err := r.deploy(ctx, r.next, r.flags...); err != nil {
		r.failure = err.Error()
	} else if r.output, err = decode([]byte(printed)); err != nil {
		return err
	}
	r.after, err = r.dump(ctx)
	return err
}

func (r *releaseRun) deploy(ctx context.Context, chart chart, flags ...string) (string, error) {
	args := []string{"--install", "--output=json", "--timeout=20s", "--disable-openapi-validation"}
	if r.helm.major == 4 && !r.helm.serverSide {
		args = append(args, "--server-side=false")
	}
	for _, flag := range flags {
		if flag == "--force-replace" && r.helm.major == 3 {
			flag = "--force"
		}
		args = append(args, flag)
	}
	return r.run(ctx, chart, "upgrade", args...)
}

func (r *releaseRun) run(ctx context.Context, chart chart, verb string, flags ...string) (string, error) {
	folder := r.servers.Path(filepath.Join("charts", r.namespace))
	err := os.RemoveAll(folder)
	files := map[string]string{"Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "templates/base.yaml": configMap("base", "", "a: x")}
	if chart.crds != "" {
		files["crds/widget.yaml"] = chart.crds
	}
	for i, document := range chart.templates {
		files[fmt.Sprintf("templates/%d.yaml", i)] = document
	}
	for name, flow := range files {
		// Helm would take a text that starts with a brace for JSON.
		var document object
		readErr := yaml.Unmarshal([]byte(strings.ReplaceAll(flow, "GROUP", r.group())), &document)
		text, writeErr := yaml.Marshal(document)
		file := filepath.Join(folder, name)
		err = errors.Join(err, readErr, writeErr, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600))
	}
	if err != nil {
		return "", err
	}
	return r.helmCommand(ctx, append([]string{verb, releaseName, folder}, flags...)...)
}

func (r *releaseRun) helmCommand(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := r.servers.Command(ctx, r.program, append(args, "--namespace", r.namespace)...)
	cmd.Env, cmd.Stderr = append(cmd.Env, "KUBECACHEDIR="+r.cache), &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %.400s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(output), nil
}

func (r *releaseRun) create(ctx context.Context, resource schema.GroupVersionResource, obj object) error {
	created := &unstructured.Unstructured{Object: obj}
	_, err := r.api.Resource(resource).Namespace(created.GetNamespace()).Create(ctx, created, metav1.CreateOptions{FieldManager: "kubectl-create"})
	return err
}

// dump returns the story's objects, less those on their way out.
func (r *releaseRun) dump(ctx context.Context) (objects []*unstructured.Unstructured, err error) {
	switch crd, err := r.api.Resource(crds).Get(ctx, "widgets."+r.group(), metav1.GetOptions{}); {
	case err == nil && crd.GetDeletionTimestamp() == nil:
		objects = append(objects, crd)
	case err != nil && !apierrors.IsNotFound(err):
		return nil, err
	}
	resources := []schema.GroupVersionResource{configMaps, secrets, {Group: r.group(), Version: "v1", Resource: "widgets"}}
	for _, resource := range resources[:2+len(objects)] {
		list, err := r.api.Resource(resource).Namespace(r.namespace).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			continue // the CRD is not established yet, so it has no objects
		} else if err != nil {
			return nil, err
		}
		for i := range list.Items {
			objects = append(objects, &list.Items[i])
		}
	}
	return objects, nil
}

// editRecord rewrites the last revision, as an interrupted Helm or an older server would have left it.
func (r *releaseRun) editRecord(ctx context.Context, edit func(release object)) error {
	api := r.api.Resource(secrets).Namespace(r.namespace)
	secret, err := api.Get(ctx, fmt.Sprintf("sh.helm.release.v1.%s.v%d", releaseName, len(r.history)), metav1.GetOptions{})
	if err != nil {
		return err
	}
	unpacker, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding,
		base64.NewDecoder(base64.StdEncoding, strings.NewReader(get[string](secret.Object, "data", "release")))))
	if err != nil {
		return err
	}
	text, readErr := io.ReadAll(unpacker)
	release, err := decode(text)
	if err := errors.Join(readErr, err); err != nil {
		return err
	}
	edit(release)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if _, err := packer.Write(encode(release)); errors.Join(err, packer.Close()) != nil {
		return errors.New("packing the record failed")
	}
	secret.Object["stringData"] = object{"release": base64.StdEncoding.EncodeToString(packed.Bytes())}
	set(secret.Object, path{"metadata", "labels", "status"}, get[string](release, "info", "status"))
	_, err = api.Update(ctx, secret, metav1.UpdateOptions{FieldManager: "helm"})
	return err
}
