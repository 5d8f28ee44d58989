package fetch

import (
	"context"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
)

// Health adds every object that has a verdict or explains one, in a namespace or, if that is
// empty, in the whole cluster. It reads no Secret and no ConfigMap.
func (d *Dump) Health(ctx context.Context, namespace string) error {
	d.namespace = namespace
	var queries []*query
	for _, resource := range d.api.Stored() {
		kind, why := resource.ID(), forListing
		if _, hasPods := references.PodTemplate(kind); hasPods && isBuiltin(kind) {
			why = forVerdict // without the workloads, the total says nothing
		}
		if (resource.Namespaced || namespace == "") && (!isBuiltin(kind) || slices.Contains(healthKinds[kind.Group], kind.Kind)) {
			queries = append(queries, listing(namespace, why, kind)...)
		}
	}
	for group, denial := range d.api.Broken {
		d.unread[object.ID{Group: group}] = denial.Error()
	}
	if err := d.run(ctx, queries...); err != nil {
		return err
	}
	if reason := d.failed[one(podKind, namespace, "")]; reason != "" && len(d.objects) == 0 {
		return fmt.Errorf("cannot list Pods or anything else %s: %s", where(namespace), reason)
	}
	var nodes []*query
	for _, obj := range foundBy(queries) {
		if kindOf(obj.ID) == podKind && namespace != "" && isUnready(obj) {
			nodes = append(nodes, named(one(nodeKind, "", tree.GetString(obj.Root, "spec", "nodeName")), forContext)...)
		}
	}
	return d.run(ctx, nodes...)
}

func isUnready(pod *object.Object) bool {
	return tree.GetString(pod.Root, "status", "phase") != "Succeeded" && !slices.ContainsFunc(tree.GetList(pod.Root, "status", "conditions"), func(c any) bool {
		return tree.GetString(c, "type") == "Ready" && tree.GetString(c, "status") == "True"
	})
}

func where(namespace string) string {
	if namespace == "" {
		return "in all namespaces"
	}
	return "in the namespace " + namespace
}

// Drift adds Helm's records in a namespace, or in all if that is empty, with their objects and CRDs.
func (d *Dump) Drift(ctx context.Context, namespace string) error {
	d.namespace = namespace
	records, err := d.addRecordsIn(ctx, namespace, "")
	if err != nil {
		return err
	}
	manifests := d.place(manifestsOf(records...), "")
	return d.run(ctx, append(d.objectsOf(manifests), d.definitionsOf(manifests)...)...)
}

// IsInstalled reports whether helm upgrade would find a release.
func (d *Dump) IsInstalled(ctx context.Context, namespace, release string) (bool, error) {
	records, err := d.addRecordsIn(ctx, namespace, release)
	if len(records) == 0 {
		return false, err
	}
	last := slices.MaxFunc(records, func(a, b *object.Object) int {
		_, x := deployer.RevisionOf(a)
		_, y := deployer.RevisionOf(b)
		return x - y
	})
	return last.Labels()["status"] != "uninstalled", err
}

// addRecordsIn fails unless it finds records, or could look where Helm keeps them by default.
func (d *Dump) addRecordsIn(ctx context.Context, namespace, release string) ([]*object.Object, error) {
	queries := recordsIn(namespace, release)
	if err := d.run(ctx, queries...); err != nil {
		return nil, err
	}
	records := foundBy(queries)
	if secrets := queries[0]; secrets.denial != nil && records == nil {
		return nil, fmt.Errorf("cannot list the Secrets %s, where Helm keeps its releases: %w", where(namespace), secrets.denial)
	}
	return records, nil
}
