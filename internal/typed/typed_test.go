package typed

import "testing"

func TestBuiltinKindIsKnownByItsPackage(t *testing.T) {
	for _, c := range []struct{ pkgPath, name, apiVersion string }{
		{"k8s.io/api/core/v1", "Secret", "v1"},
		{"k8s.io/api/core/v1", "Event", "v1"},
		{"k8s.io/api/events/v1", "Event", "events.k8s.io/v1"},
		{"k8s.io/api/autoscaling/v2", "HorizontalPodAutoscaler", "autoscaling/v2"},
		{"k8s.io/api/rbac/v1", "Role", "rbac.authorization.k8s.io/v1"},
		{"k8s.io/api/flowcontrol/v1", "FlowSchema", "flowcontrol.apiserver.k8s.io/v1"},
		{"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1", "CustomResourceDefinition", "apiextensions.k8s.io/v1"},
		{"k8s.io/kube-aggregator/pkg/apis/apiregistration/v1", "APIService", "apiregistration.k8s.io/v1"},
		{"k8s.io/api/core/v1", "PodSpec", ""},
		{"example.com/apis/core/v1", "Service", ""},
	} {
		if got, _ := builtinKind(c.pkgPath, c.name); got != c.apiVersion {
			t.Errorf("%s.%s: got %q, want %q", c.pkgPath, c.name, got, c.apiVersion)
		}
	}
}
