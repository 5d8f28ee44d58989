package catalog

import (
	"testing"

	"github.com/livediff/livediff/internal/apiserver/release"
)

func TestServedTextIsWellFormed(t *testing.T) {
	for _, s := range AllServed() {
		if s.First < release.Oldest || s.Last < s.First || s.Last > release.Newest {
			t.Errorf("%+v is outside the releases", s)
		}
	}
	if pod, _ := FindServed("v1", "Pod"); pod.First != release.Oldest || pod.Last != release.Newest {
		t.Errorf("the file covers 1.%d to 1.%d, and the constants do not", pod.First, pod.Last)
	}
}

func TestServed(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind string
		release          int
		served           bool
		successor        string
	}{
		{"extensions/v1beta1", "Ingress", 18, true, "networking.k8s.io/v1beta1"},
		{"extensions/v1beta1", "Ingress", 22, false, "networking.k8s.io/v1"},
		{"extensions/v1beta1", "Deployment", 9, true, "apps/v1"},
		{"batch/v1beta1", "CronJob", 24, true, "batch/v1"},
		{"batch/v1beta1", "CronJob", 25, false, "batch/v1"},
		{"batch/v1", "CronJob", 20, false, "batch/v1beta1"},
		{"policy/v1beta1", "PodSecurityPolicy", 25, false, ""},
		{"flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema", 26, false, "flowcontrol.apiserver.k8s.io/v1beta3"},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler", 26, false, "autoscaling/v2"},
		{"authentication.k8s.io/v1", "TokenReview", 99, true, "authentication.k8s.io/v1"},
	} {
		s, found := FindServed(c.apiVersion, c.kind)
		if !found || s.In(c.release) != c.served || s.Successor(c.release) != c.successor {
			t.Errorf("%+v: got %+v, succeeded by %q", c, s, s.Successor(c.release))
		}
	}
}
