package health

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/verdict"
	"github.com/livediff/livediff/internal/references"
)

func (set *index) fileAsFinalizing(m *member) {
	if m.Deleting && len(m.Finalizers()) > 0 {
		for _, waiter := range [...]address{{kind: "Namespace", name: m.Namespace}, definitionOf(m.Group, m.Kind)} {
			set.finalizing[waiter] = append(set.finalizing[waiter], m)
		}
	}
}

func claimUsers(members []*member) map[address][]string {
	users := map[address][]string{}
	for _, m := range members {
		// A Pod holds its claims from when it is scheduled until it is deleted, even if it has finished.
		if !m.Is("", "Pod") || m.Root.Map("spec").Text("nodeName") == "" {
			continue
		}
		for _, ref := range references.OfPods(m.envelope()) {
			if claim := (address{ref.Kind, ref.Namespace, ref.Name}); ref.Kind == "PersistentVolumeClaim" {
				users[claim] = append(users[claim], m.Name)
			}
		}
	}
	return users
}

func definitionOf(group, kind string) address {
	return address{kind: "CustomResourceDefinition", name: kind + "." + group}
}

// heldBy returns the contents of a Namespace or CRD that are not gone yet.
func (set *index) heldBy(m *member) []*member {
	switch spec := m.Root.Map("spec"); {
	case m.Is("", "Namespace") && m.Name != "":
		return set.finalizing[address{kind: m.Kind, name: m.Name}]
	case m.Is("apiextensions.k8s.io", "CustomResourceDefinition"):
		return set.finalizing[definitionOf(spec.Text("group"), spec.Map("names").Text("kind"))]
	}
	return nil
}

// noteHolders names what keeps a claim or a volume in use. A holder may well be Healthy.
func (set *index) noteHolders(m *member) {
	const claimFinalizer, volumeFinalizer, maxNames = "kubernetes.io/pvc-protection", "kubernetes.io/pv-protection", 3
	finalizers := m.Finalizers()
	var users []string
	if slices.Contains(finalizers, claimFinalizer) {
		users = set.claimUsers()[address{m.Kind, m.Namespace, m.Name}]
	}
	if len(users) > 0 {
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
