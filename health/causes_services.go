package health

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
	"github.com/livediff/livediff/internal/object"
)

type label struct{ namespace, key, value string }

// selection is what a selector finds. Services with the same selector share it.
type selection struct {
	members []*member
	// firstUser is the first Service or budget that needs the members explained.
	firstUser *member
	anyReady  bool
	// scaledToZero says that a workload whose Pods it would find wants none.
	scaledToZero bool
	// branches and ports are filled in on first use.
	branches []*Branch
	ports    map[string]bool
}

func (set *index) fileForServices(m *member) {
	if m.Is("discovery.k8s.io", "EndpointSlice") {
		service := address{"Service", m.Namespace, labelsOf(&m.Root).Text("kubernetes.io/service-name")}
		set.endpointSlices[service] = append(set.endpointSlices[service], m)
	}
	for key := range m.podLabels {
		l := label{m.Namespace, key, fields.Lenient(m.podLabels).Text(key)}
		set.labelled[l] = append(set.labelled[l], m)
	}
}

// readPodLabels returns the labels of a running Pod, or of the Pods of a workload that has or wants none.
func (m *member) readPodLabels() map[string]any {
	switch {
	case m.Is("", "Pod") && !m.Deleting && !m.isFinished():
		return labelsOf(&m.Root).Fields()
	case (m.Is("apps", "Deployment") || m.Is("apps", "StatefulSet")) && (m.isScaledToZero() || m.Root.Map("status").Int("replicas") == 0):
		return labelsOf(m.Root.Map("spec").Map("template")).Fields()
	}
	return nil
}

func (m *member) isScaledToZero() bool { return m.Root.Map("spec").IntOr("replicas", 1) == 0 }

// inspectService checks a Service's ports, and selects its Pods if it has no ready endpoint.
func (set *index) inspectService(service *member) {
	spec := service.Root.Map("spec")
	if spec.Text("type") == "ExternalName" {
		return
	}
	_, ready, _ := set.endpoints(service)
	service.ports = readPorts(service)
	set.checkTargetPorts(service, ready > 0)
	if ready == 0 {
		service.use(set.selectPods(service.Namespace, spec.Map("selector")))
	}
}

// inspectBudget selects the Pods that may keep a disruption budget from being met.
func (set *index) inspectBudget(budget *member) {
	// Only labels are indexed.
	if selector := budget.Root.Map("spec").Map("selector"); fields.Empty(selector.Get("matchExpressions")) {
		budget.use(set.selectPods(budget.Namespace, selector.Map("matchLabels")))
	}
}

func (m *member) use(s *selection) { m.selection, s.firstUser = s, cmp.Or(s.firstUser, m) }

// backends returns why a Service has nowhere to send a request, or nothing if it has.
func (set *index) backends(service *member) []*Branch {
	pods := service.selection
	if pods == nil {
		return nil
	}
	listing, _, total := set.endpoints(service)
	branches := pods.troubled()
	switch {
	case listing == nil && (pods.anyReady || service.Root.Map("spec").Bool("publishNotReadyAddresses")),
		total == 0 && pods.scaledToZero && len(branches) == 0:
		return nil
	case listing == nil:
		return branches
	}
	cause := listing.cause("NoReadyEndpoints", verdict.OutOf(0, total, "endpoints ready"))
	if total == 0 {
		cause.Reason, cause.Message = "NoEndpoints", "the Service has no endpoints"
	}
	cause.Status = Progressing
	return []*Branch{{Cause: cause, Branches: branches, IsCause: true, causes: causesAmong(branches)}}
}

// endpoints counts a Service's endpoints, and returns the first object that
// lists them, or nil if the set has none.
func (set *index) endpoints(service *member) (listing *member, ready, total int64) {
	byFamily := map[string]int64{} // With two IP families, each Pod is listed twice.
	for _, slice := range set.slicesOf(service) {
		listing = cmp.Or(listing, slice)
		endpoints, family := slice.Root.List("endpoints"), slice.Root.Text("addressType")
		byFamily[family] += int64(endpoints.Len())
		total = max(total, byFamily[family])
		for endpoint := range endpoints.All {
			// The API says to take an absent condition as ready.
			if endpoint.Map("conditions").Get("ready") != false {
				ready++
			}
		}
	}
	if listing != nil {
		return listing, ready, total
	}
	if listing = set.get(object.ID{Kind: "Endpoints", Namespace: service.Namespace, Name: service.Name}); listing != nil {
		for subset := range listing.Root.List("subsets").All {
			ready += int64(subset.List("addresses").Len())
			total += int64(subset.List("addresses").Len() + subset.List("notReadyAddresses").Len())
		}
	}
	return listing, ready, total
}

func (set *index) slicesOf(service *member) []*member {
	all := slices.Clone(set.endpointSlices[address{"Service", service.Namespace, service.Name}])
	return slices.DeleteFunc(all, func(slice *member) bool { return isLeftFromNamesake(slice, service) })
}

// isLeftFromNamesake reports whether a slice belongs to an earlier Service of the same name.
func isLeftFromNamesake(slice, service *member) bool {
	i := slices.IndexFunc(slice.owners, func(owner ownerReference) bool { return owner.kind == "Service" })
	return i >= 0 && !slice.owners[i].mayMean(service)
}

func (set *index) selectPods(namespace string, selector *fields.Map) *selection {
	// Only those with the rarest label need a look.
	var candidates []*member
	name := strconv.Quote(namespace)
	for i, key := range slices.Sorted(maps.Keys(selector.Fields())) {
		name += strconv.Quote(key) + strconv.Quote(selector.Text(key))
		if labelled := set.labelled[label{namespace, key, selector.Text(key)}]; i == 0 || len(labelled) < len(candidates) {
			candidates = labelled
		}
	}
	if known := set.selections[name]; known != nil {
		return known
	}
	found := &selection{}
	for _, m := range candidates {
		switch {
		case !selects(selector, fields.Lenient(m.podLabels)):
		case m.Kind != "Pod" && m.isScaledToZero():
			found.scaledToZero = true
		default:
			found.members = append(found.members, m)
			found.anyReady = found.anyReady || m.isReadyPod()
		}
	}
	set.selections[name] = found
	return found
}

// troubled returns the selected Pods that are not ready, and the workloads that cannot create any.
func (s *selection) troubled() []*Branch {
	if s.branches != nil {
		return s.branches
	}
	var links []link
	for _, m := range s.members {
		if m.explained && (m.Kind == "Pod" && m.isTroubled() && !m.isReadyPod() || m.Kind != "Pod" && m.cannotCreatePods()) {
			links = append(links, link{m, true})
		}
	}
	folded := fold(links)
	s.branches = append([]*Branch{}, folded[:min(len(folded), maxCauses)]...)
	return s.branches
}

// cannotCreatePods reports whether the server refuses a workload's Pods, as a quota does.
func (m *member) cannotCreatePods() bool {
	return m.Result.Reason == "FailedCreate" || slices.ContainsFunc(m.causes, func(c causeAtDepth) bool { return c.Reason == "FailedCreate" })
}
