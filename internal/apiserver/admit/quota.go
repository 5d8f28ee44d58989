package admit

import (
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// checkQuotas refuses a request that takes more than a ResourceQuota has left. The cluster
// gives each quota with the status.used that earlier requests leave.
func checkQuotas(r *Request, v *Verdict) {
	if r.Operation == Delete || (!r.Kind.Namespaced && r.ID.Namespace == "") {
		return
	}
	for _, quota := range r.Cluster.List("", "ResourceQuota", r.ID.Namespace) {
		if r.creates("Pod") && isInScope(quota, r.Object) {
			requireQuotaedResources(quota, r.Object, v)
		}
		requested := QuotaUsage(quota, r.Object, r.Resource).Plus(-1, QuotaUsage(quota, r.OldObject, r.Resource))
		hard, used := ResourcesAt(quota, "spec", "hard"), ResourcesAt(quota, "status", "used")
		for _, name := range Exceeded(hard, used, requested) {
			v.deny(Quota, quotaPath(r, name), "the ResourceQuota %s allows %s of %s, of which %s would be in use, and this needs %s more: ask for less, or raise the quota",
				nameOf(quota), show(hard[name]), name, show(used[name]), show(requested[name]))
		}
	}
}

// Exceeded names the resources of which more is requested than is left.
func Exceeded(hard, used, requested Resources) (names []string) {
	total := used.Plus(1, requested)
	for _, name := range slices.Sorted(maps.Keys(requested)) {
		if amount := requested[name]; amount.Sign() > 0 && compare(total[name], hard[name]) > 0 {
			names = append(names, name)
		}
	}
	return names
}

func quotaPath(r *Request, name string) paths.Path {
	switch {
	case r.is("Pod") && !strings.HasSuffix(name, "pods"):
		return paths.Of("spec", "containers")
	case r.is(claimKind) && strings.HasSuffix(name, "requests.storage"):
		return claimSize
	case strings.HasPrefix(name, "services."):
		return paths.Of("spec", "type")
	}
	return nil
}

// requireQuotaedResources refuses a container that does not say how much it takes of the
// CPU or memory that a quota counts.
func requireQuotaedResources(quota, pod tree.Map, v *Verdict) {
	if len(ResourcesAt(pod, "spec", "resources", "requests"))+len(ResourcesAt(pod, "spec", "resources", "limits")) > 0 {
		return
	}
	for c := range ContainersOf(pod) {
		var lacking []string
		for _, name := range [...]string{"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"} {
			field, resourceName, isQualified := strings.Cut(name, ".")
			if !isQualified {
				field, resourceName = "requests", name
			}
			if tree.Get(quota, "spec", "hard", name) != nil && tree.Get(c.Map, "resources", field, resourceName) == nil {
				lacking = append(lacking, field+"."+resourceName)
			}
		}
		if lacking != nil {
			v.deny(Quota, c.Path("resources"), "container %s must set %s, which the ResourceQuota %s counts", c.Name(), strings.Join(lacking, ", "), nameOf(quota))
		}
	}
}
