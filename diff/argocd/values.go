package argocd

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/tree"
)

// Values are Argo CD's settings, for a program that holds them as Go values.
type Values struct {
	// Data is the data of the argocd-cm ConfigMap.
	Data map[string]string
	// Application is the name by which Argo CD tracks the Application's objects.
	// Without it, none is Extraneous.
	Application string
	// IgnoreDifferences and SyncOptions are the Application's.
	IgnoreDifferences []IgnoreDifference
	SyncOptions       []string
}

// IgnoreDifference is an entry of an Application's spec.ignoreDifferences. Argo CD's
// ResourceIgnoreDifferences converts to it.
type IgnoreDifference struct {
	Group, Kind, Name, Namespace                           string
	JSONPointers, JQPathExpressions, ManagedFieldsManagers []string
}

// New is [Load] for settings that are given as Go values.
func New(values Values) (*Settings, error) {
	entries := make([]any, len(values.IgnoreDifferences))
	for i, entry := range values.IgnoreDifferences {
		entries[i] = tree.Map{
			"group": entry.Group, "kind": entry.Kind, "name": entry.Name, "namespace": entry.Namespace,
			jsonPointers: entry.JSONPointers, jqPathExpressions: entry.JQPathExpressions, managedFieldsManagers: entry.ManagedFieldsManagers,
		}
	}
	configMap := tree.Map{"kind": "ConfigMap", "metadata": tree.Map{"name": "argocd-cm"}, "data": values.Data}
	application := tree.Map{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": tree.Map{"name": values.Application},
		"spec": tree.Map{"ignoreDifferences": entries, "syncPolicy": tree.Map{"syncOptions": values.SyncOptions}},
	}
	return Load(&unstructured.Unstructured{Object: configMap}, &unstructured.Unstructured{Object: application})
}
