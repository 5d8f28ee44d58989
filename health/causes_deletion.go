package health

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/verdict"
	"github.com/livediff/livediff/internal/references"
)

// deletions indexes what may hold up a deletion. It is filled only if the set has one.
type deletions struct {
	// finalizing holds the objects that wait for a finalizer, by the Namespace or CRD that waits for them.
	finalizing map[address][]*member
	claimUsers map[address][]string
}

func newDeletions(members []*member) deletions {
	d := deletions{map[address][]*member{}, map[address][]string{}}
	hasClaim := false
	for _, m := range members {
		if m.Deleting && len(m.Finalizers()) > 0 {
			for _, waiter := range [...]address{{kind: "Namespace", name: m.Namespace}, definitionOf(m.Group, m.Kind)} {
				d.finalizing[waiter] = append(d.finalizing[waiter], m)
			}
			hasClaim = hasClaim || m.Is("", "PersistentVolumeClaim")
		}
	}
	for _, m := range members {
		// A Pod holds its claims from when it is scheduled until it is deleted, even if it has finished.
		if !hasClaim || !m.Is("", "Pod") || m.Root.Map("spec").Text("nodeName") == "" {
			continue
		}
		for _, ref := range references.OfPods(m.envelope()) {
			if claim := (address{ref.Kind, ref.Namespace, ref.Name}); ref.Kind == "PersistentVolumeClaim" {
				d.claimUsers[claim] = append(d.claimUsers[claim], m.Name)
			}
		}
	}
	return d
}

func definitionOf(group, kind string) address {
	return address{kind: "CustomResourceDefinition", name: kind + "." + group}
}

// heldBy returns the contents of a Namespace or CRD that are not gone yet.
func (d deletions) heldBy(m *member) []*member {
	switch spec := m.Root.Map("spec"); {
	case m.Is("", "Namespace") && m.Name != "":
		return d.finalizing[address{kind: m.Kind, name: m.Name}]
	case m.Is("apiextensions.k8s.io", "CustomResourceDefinition"):
		return d.finalizing[definitionOf(spec.Text("group"), spec.Map("names").Text("kind"))]
	}
	return nil
}

// noteHolders names what keeps a claim or a volume in use. A holder may well be Healthy.
func (set *index) noteHolders(m *member) {
	const claimFinalizer, volumeFinalizer, maxNames = "kubernetes.io/pvc-protection", "kubernetes.io/pv-protection", 3
	finalizers := m.Finalizers()
	if users := set.claimUsers[address{m.Kind, m.Namespace, m.Name}]; len(users) > 0 && slices.Contains(finalizers, claimFinalizer) {
		names := strings.Join(users[:min(len(users), maxNames)], ", ")
		if len(users) > maxNames {
			names += " and " + verdict.Itoa(int64(len(users)-maxNames)) + " more"
		}
		m.note(Progressing, "InUse", claimFinalizer+" stays while the claim is used by Pod "+names)
	}
	if claim := m.Root.Map("spec").Map("claimRef"); m.Root.Map("status").Text("phase") == "Bound" && slices.Contains(finalizers, volumeFinalizer) {
		m.note(Progressing, "InUse", volumeFinalizer+" stays while the volume is bound to the claim "+claim.Text("namespace")+"/"+claim.Text("name"))
	}
}
