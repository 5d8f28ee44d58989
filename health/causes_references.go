package health

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
)

// referral is a reference whose target is in the set.
type referral struct {
	target *member
	use    references.Use
	port   string
}

func (m *member) envelope() object.Object { return object.Object{ID: m.ID, Root: m.Root.Fields()} }

// followReferences records what m refers to. What an object needs matters only while it is in
// trouble, but a route or a deployer may not know that its target is.
func (set *index) followReferences(m *member) {
	switch {
	case m.isEvent():
		return
	case m.Is("", "Pod") && m.isTroubled():
		set.followPod(m)
	case m.Is("", "Service"):
		set.inspectService(m)
	case m.Is("policy", "PodDisruptionBudget") && m.isTroubled():
		set.inspectBudget(m)
	}
	if m.Deleting {
		for _, held := range set.heldBy(m) {
			m.refer(held, references.Needed, "")
		}
	}
	for _, ref := range m.references {
		switch {
		case ref.Optional:
		case ref.Use == references.Deployer:
			// A controller may copy its owner's labels.
			if deployer := set.resolve(ref); deployer != nil && m.Owner == nil {
				deployer.refer(m, references.Deployed, "")
			}
		case ref.Use == references.Backend || ref.Use == references.Deployed:
			m.refer(set.resolve(ref), ref.Use, ref.Port)
		case m.isTroubled():
			set.followNeed(m, ref)
		}
	}
}

func (m *member) refer(target *member, use references.Use, port string) {
	if target != nil && (target != m || use == references.DependsOn) {
		m.referred = append(m.referred, referral{target, use, port})
	}
}

// followNeed leads to the target or, for a Secret or ConfigMap that is not there, to what should make it.
func (set *index) followNeed(m *member, ref references.Reference) {
	target := set.resolve(ref)
	m.refer(target, ref.Use, "")
	if target == nil || ref.Key != "" && !target.Root.Map("data").Has(ref.Key) && !target.Root.Map("binaryData").Has(ref.Key) {
		m.refer(set.creatorOf(ref.ID), references.Needed, "")
	}
}

// followPod leads to a Pod's Node and claims, and to whatever else it may be waiting for.
func (set *index) followPod(pod *member) {
	if node := set.get(object.ID{Kind: "Node", Name: pod.Root.Map("spec").Text("nodeName")}); node != nil && node.isTroubled() {
		pod.refer(node, references.Needed, "")
	}
	status, reason := pod.Root.Map("status"), pod.Result.Reason
	cannotPull := strings.Contains(reason, "ImagePull")
	isStarting := reason == "CreateContainerConfigError" ||
		status.Text("phase") == "Pending" && pod.Result.Status == Progressing && !status.FindCondition("PodScheduled").IsFalse()
	for _, ref := range references.OfPods(pod.envelope()) {
		switch {
		case ref.Kind == "PersistentVolumeClaim" || ref.Kind == "ResourceClaim":
			pod.refer(set.resolve(ref), references.Needed, "")
		case ref.Use == references.PullSecret && cannotPull, !ref.Optional && isStarting:
			set.followNeed(pod, ref)
		}
	}
}

func (set *index) resolve(ref references.Reference) *member {
	var other *member
	for _, namespace := range [...]string{ref.Namespace, ""} {
		for _, m := range set.byAddress[address{ref.Kind, namespace, ref.Name}] {
			if m.Group == ref.Group || m.Group == ref.Stored().Group {
				return m
			}
			if other == nil && ref.AnyGroup {
				other = m
			}
		}
	}
	return other
}

func (set *index) get(id object.ID) *member { return set.resolve(references.Reference{ID: id}) }

// fileAsCreator records what a custom resource that is not Healthy should have created.
// A prefix is filed with a * after it.
func (set *index) fileAsCreator(m *member) {
	if Compare(m.Result.Status, Healthy) <= 0 || !strings.Contains(m.Group, ".") || strings.HasSuffix(m.Group, ".k8s.io") {
		return
	}
	for _, c := range references.Creates(m.envelope()) {
		if c.Prefix {
			c.Name += "*"
		}
		set.creators[address{c.Kind, c.Namespace, c.Name}] = m
	}
}

func (set *index) creatorOf(id object.ID) *member {
	for _, namespace := range [...]string{id.Namespace, ""} {
		if m := set.creators[address{id.Kind, namespace, id.Name}]; m != nil {
			return m
		}
	}
	for end := len(id.Name); end > 0 && len(set.creators) > 0; end = strings.LastIndexByte(id.Name[:end], '-') {
		if m := set.creators[address{id.Kind, id.Namespace, id.Name[:end] + "-*"}]; m != nil {
			return m
		}
	}
	return nil
}

// referenceLinks returns the targets that are among m's causes.
func (m *member) referenceLinks() []link {
	var links []link
	for _, r := range m.referred {
		if r.use == references.Backend {
			m.checkPort(r)
		}
		if r.target.explained && r.isCauseOf(m) {
			links = append(links, link{r.target, true})
		}
	}
	return links
}

func (r referral) isCauseOf(m *member) bool {
	switch target := r.target; {
	case r.use == references.Deployed:
		return troubles(target, m)
	case target.Is("", "Service"):
		// One that only waits for an outside address still serves.
		return target.causes.worst().Status != None && !target.servesDespiteCauses(r.port)
	case r.use == references.Backend:
		return target.isTroubled()
	default:
		return Compare(target.Result.Status, Healthy) > 0
	}
}

func (m *member) dependsOn() []*member {
	var all []*member
	for _, r := range m.referred {
		if r.use == references.DependsOn {
			all = append(all, r.target)
		}
	}
	return all
}

// nameCycle gives a cause to objects that wait for each other, since none will ever go first.
func nameCycle(component []*member) {
	if len(component) == 1 && !slices.Contains(component[0].dependsOn(), component[0]) {
		return
	}
	step := make(map[*member]int, len(component)) // from 1, once it is on the way
	for _, m := range component {
		step[m] = 0
	}
	var names []string
	at := component[0]
	for step[at] == 0 {
		names = append(names, at.Name)
		step[at] = len(names)
		next := at.dependsOn()
		at = next[slices.IndexFunc(next, func(m *member) bool { _, inCycle := step[m]; return inCycle })]
	}
	message := oneLine("dependsOn forms a cycle: "+strings.Join(append(names[step[at]-1:], at.Name), " -> "), maxMessage)
	for _, m := range component {
		m.note(Degraded, "DependencyCycle", message)
	}
}
