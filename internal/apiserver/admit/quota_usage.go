package admit

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// QuotaUsage returns what an object takes of the resources that a quota limits. plural
// names the object's kind. obj may be nil.
func QuotaUsage(quota, obj tree.Map, plural string) Resources {
	if obj == nil || !isInScope(quota, obj) {
		return nil
	}
	usage, hard := usageOf(obj, plural), ResourcesAt(quota, "spec", "hard")
	maps.DeleteFunc(usage, func(name string, _ resource.Quantity) bool { _, isLimited := hard[name]; return !isLimited })
	return usage
}

func count(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }

func usageOf(obj tree.Map, plural string) Resources {
	if group, _ := object.SplitAPIVersion(tree.GetString(obj, "apiVersion")); group != "" {
		return Resources{"count/" + plural + "." + group: count(1)}
	}
	usage := Resources{"count/" + plural: count(1), plural: count(1)}
	switch obj["kind"] {
	case "Pod":
		addPodUsage(usage, obj)
	case "Service":
		addServiceUsage(usage, tree.GetMap(obj, "spec"))
	case claimKind:
		size := ResourcesAt(obj, "spec", "resources", "requests")["storage"]
		class := classOf(obj) + ".storageclass.storage.k8s.io/"
		usage["requests.storage"], usage[class+"requests.storage"], usage[class+plural] = size, size, count(1)
	}
	return usage
}

func addPodUsage(usage Resources, pod tree.Map) {
	if phase := tree.Get(pod, "status", "phase"); phase == "Succeeded" || phase == "Failed" {
		delete(usage, "pods")
		return
	}
	overhead := ResourcesAt(pod, "spec", "overhead")
	for name, amount := range podResources(pod, "requests").Plus(1, overhead) {
		if usage["requests."+name] = amount; !strings.Contains(name, "/") {
			usage[name] = amount
		}
	}
	limits := podResources(pod, "limits")
	for name, amount := range limits.Plus(1, overhead) {
		if _, isSet := limits[name]; isSet && (name == "cpu" || name == "memory" || name == "ephemeral-storage") {
			usage["limits."+name] = amount
		}
	}
}

func addServiceUsage(usage Resources, spec tree.Map) {
	ports := tree.GetList(spec, "ports")
	switch spec["type"] {
	case "LoadBalancer":
		if usage["services.loadbalancers"] = count(1); spec["allocateLoadBalancerNodePorts"] == false {
			ports = slices.DeleteFunc(slices.Clone(ports), func(port any) bool { return tree.IsZero(tree.Get(port, "nodePort")) })
		}
		fallthrough
	case "NodePort":
		usage["services.nodeports"] = count(len(ports))
	}
}

// isInScope reports whether an object meets all of a quota's scopes.
func isInScope(quota, obj tree.Map) bool {
	for _, scope := range tree.GetList(quota, "spec", "scopes") {
		if !meetsScope(tree.Map{"scopeName": scope, "operator": "Exists"}, obj) {
			return false
		}
	}
	return !slices.ContainsFunc(tree.GetList(quota, "spec", "scopeSelector", "matchExpressions"), func(scope any) bool { return !meetsScope(tree.GetMap(scope), obj) })
}

func meetsScope(scope, obj tree.Map) bool {
	if scope["scopeName"] == "VolumeAttributesClass" {
		return obj["kind"] == claimKind && selectsClass(scope, tree.GetString(obj, "spec", "volumeAttributesClassName"))
	}
	if obj["kind"] != "Pod" {
		return false
	}
	switch name := scope["scopeName"]; name {
	case "Terminating", "NotTerminating":
		return (tree.Get(obj, "spec", "activeDeadlineSeconds") != nil) == (name == "Terminating")
	case "BestEffort", "NotBestEffort":
		return isBestEffort(obj) == (name == "BestEffort")
	case "PriorityClass":
		return selectsClass(scope, tree.GetString(obj, "spec", "priorityClassName"))
	case "CrossNamespacePodAffinity":
		return looksAcrossNamespaces(obj)
	}
	return false
}

func selectsClass(scope tree.Map, class string) bool {
	isListed := class != "" && slices.Contains(tree.GetList(scope, "values"), any(class))
	switch scope["operator"] {
	case "In":
		return isListed
	case "NotIn":
		return !isListed
	case "DoesNotExist":
		return class == ""
	}
	return class != ""
}

func isBestEffort(pod tree.Map) bool {
	amounts := podResources(pod, "requests").Max(podResources(pod, "limits"))
	cpu, memory := amounts["cpu"], amounts["memory"]
	return cpu.IsZero() && memory.IsZero()
}

func looksAcrossNamespaces(pod tree.Map) bool {
	crosses := func(term any) bool {
		return len(tree.GetList(term, "namespaces")) > 0 || tree.Get(term, "namespaceSelector") != nil
	}
	return slices.ContainsFunc([]string{"podAffinity", "podAntiAffinity"}, func(field string) bool {
		affinity := tree.Get(pod, "spec", "affinity", field)
		return slices.ContainsFunc(tree.GetList(affinity, "requiredDuringSchedulingIgnoredDuringExecution"), crosses) ||
			slices.ContainsFunc(tree.GetList(affinity, "preferredDuringSchedulingIgnoredDuringExecution"), func(weighted any) bool {
				return crosses(tree.Get(weighted, "podAffinityTerm"))
			})
	})
}
