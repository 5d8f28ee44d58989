package health

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

// services indexes the backends of Services.
type services struct {
	endpointSlices map[address][]*member // by their Service
	// labelled holds Pods, and workloads that have or want none, by the labels of their Pods.
	labelled   map[label][]*member
	selections map[string]*selection
}

type label struct{ namespace, key, value string }

// selection is what a selector finds. Services with the same selector share it.
type selection struct {
	anyReady bool
	// atRest says that it has no Pod because a workload is scaled to zero.
	atRest   bool
	branches []*Branch
}

func newServices() services {
	return services{map[address][]*member{}, map[label][]*member{}, map[string]*selection{}}
}

func (s *services) fileForServices(m *member) {
	if m.Is("discovery.k8s.io", "EndpointSlice") {
		service := address{"Service", m.namespace, labelsOf(&m.Root).Text("kubernetes.io/service-name")}
		s.endpointSlices[service] = append(s.endpointSlices[service], m)
	}
	if labels := m.podLabels(); labels != nil {
		for key := range labels.Fields() {
			l := label{m.namespace, key, labels.Text(key)}
			s.labelled[l] = append(s.labelled[l], m)
		}
	}
}

// podLabels returns nil for a member that no Service looks for.
func (m *member) podLabels() *fields.Map {
	switch spec := m.Root.Map("spec"); {
	case m.Is("", "Pod") && !m.Deleting && !m.isFinished():
		return labelsOf(&m.Root)
	case (m.Is("apps", "Deployment") || m.Is("apps", "StatefulSet")) && (m.isScaledToZero() || m.Root.Map("status").Int("replicas") == 0):
		return labelsOf(spec.Map("template"))
	}
	return nil
}

func (m *member) isScaledToZero() bool { return m.Root.Map("spec").IntOr("replicas", 1) == 0 }

// deadEnds returns the Services of an Ingress that have nowhere to send a request.
func (set *index) deadEnds(ingress *member) []link {
	var links []link
	follow := func(backend *fields.Map) {
		service := set.findCore("Service", ingress.namespace, backend.Map("service").Text("name"))
		if set.reach(service) && service.causes.status() != None {
			links = append(links, link{service, true})
		}
	}
	spec := ingress.Root.Map("spec")
	follow(spec.Map("defaultBackend"))
	rules := spec.List("rules")
	for i := range rules.Len() {
		rule := rules.At(i)
		paths := rule.Map("http").List("paths")
		for j := range paths.Len() {
			path := paths.At(j)
			follow(path.Map("backend"))
		}
	}
	return links
}

// backends returns why a Service has nowhere to send a request, or nothing if it has.
func (set *index) backends(service *member) []*Branch {
	spec := service.Root.Map("spec")
	if spec.Text("type") == "ExternalName" {
		return nil
	}
	listing, ready, total := set.endpoints(service)
	if ready > 0 {
		return nil
	}
	pods := set.selectPods(service.namespace, spec.Map("selector"))
	switch {
	case listing == nil && (pods.anyReady || spec.Bool("publishNotReadyAddresses")), total == 0 && pods.atRest:
		return nil
	case listing == nil:
		return pods.branches
	}
	cause := listing.cause("NoReadyEndpoints", verdict.OutOf(0, total, "endpoints ready"))
	if total == 0 {
		cause.Reason, cause.Message = "NoEndpoints", "the Service has no endpoints"
	}
	cause.Status = Progressing
	return []*Branch{{Cause: cause, Branches: pods.branches, IsCause: true, causes: causesAmong(pods.branches)}}
}

// budgeted returns the Pods that keep a disruption budget from being met.
func (set *index) budgeted(budget *member) []*Branch {
	selector := budget.Root.Map("spec").Map("selector")
	if !fields.Empty(selector.Get("matchExpressions")) {
		return nil // Only labels are indexed.
	}
	return set.selectPods(budget.namespace, selector.Map("matchLabels")).branches
}

// endpoints counts a Service's endpoints, and returns the first object that
// lists them, or nil if the set has none.
func (set *index) endpoints(service *member) (listing *member, ready, total int64) {
	byFamily := map[string]int64{} // With two IP families, each Pod is listed twice.
	for _, slice := range set.endpointSlices[address{"Service", service.namespace, service.name}] {
		if isLeftFromNamesake(slice, service) {
			continue
		}
		listing = cmp.Or(listing, slice)
		endpoints, family := slice.Root.List("endpoints"), slice.Root.Text("addressType")
		byFamily[family] += int64(endpoints.Len())
		total = max(total, byFamily[family])
		for i := range endpoints.Len() {
			// The API says to take an absent condition as ready.
			if endpoint := endpoints.At(i); endpoint.Map("conditions").Get("ready") != false {
				ready++
			}
		}
	}
	if listing != nil {
		return listing, ready, total
	}
	if listing = set.findCore("Endpoints", service.namespace, service.name); listing != nil {
		subsets := listing.Root.List("subsets")
		for i := range subsets.Len() {
			subset := subsets.At(i)
			serving, waiting := subset.List("addresses"), subset.List("notReadyAddresses")
			ready += int64(serving.Len())
			total += int64(serving.Len() + waiting.Len())
		}
	}
	return listing, ready, total
}

// isLeftFromNamesake reports whether a slice belongs to an earlier Service of the same name.
func isLeftFromNamesake(slice, service *member) bool {
	owners := slice.Root.Map("metadata").List("ownerReferences")
	for i := range owners.Len() {
		if owner := owners.At(i); owner.Text("kind") == "Service" {
			return !readReference(&owner, slice.namespace).mayMean(service)
		}
	}
	return false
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
	var links []link
	for _, m := range candidates {
		switch {
		case !selects(selector, m.podLabels()):
		case m.Kind != "Pod" && m.isScaledToZero():
			found.atRest = true
		case m.Kind != "Pod":
			if set.reach(m) && m.cannotCreatePods() {
				links = append(links, link{m, true})
			}
		case m.isReadyPod():
			found.anyReady = true
		case set.reach(m) && m.isTroubled():
			links = append(links, link{m, true})
		}
	}
	found.atRest = found.atRest && len(links) == 0
	found.branches = fold(links)
	found.branches = found.branches[:min(len(found.branches), maxCauses)]
	set.selections[name] = found
	return found
}

// cannotCreatePods reports whether the server refuses a workload's Pods, as a quota does.
func (m *member) cannotCreatePods() bool {
	return m.Result.Reason == "FailedCreate" || slices.ContainsFunc(m.causes, func(c causeAtDepth) bool { return c.Reason == "FailedCreate" })
}
