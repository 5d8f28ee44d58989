package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/kinds"
)

// likeness is the key by which links, or Events, fold into one branch.
type likeness struct {
	only         *member // set for a member that is never folded
	kind, family string
	status       Status
	words        string
	isCause      bool
	hasRemarks   bool
	superseded   bool
}

// fold turns links into branches, worst first, with one branch for similar Pods or claims.
func fold(links []link) []*Branch {
	var groups [][]*member
	var branches []*Branch
	places, seen := map[likeness]int{}, map[*member]bool{}
	for _, l := range links {
		if seen[l.member] {
			continue
		}
		seen[l.member] = true
		key := l.likeness()
		place, known := places[key]
		if !known {
			place, places[key] = len(groups), len(groups)
			groups, branches = append(groups, nil), append(branches, &Branch{IsCause: l.isCause})
		}
		groups[place] = append(groups[place], l.member)
	}
	for i, group := range groups {
		branches[i].fill(group)
	}
	slices.SortStableFunc(branches, func(a, b *Branch) int {
		return cmp.Or(Compare(b.worst(), a.worst()), Compare(b.Status, a.Status))
	})
	return branches
}

func (b *Branch) worst() Status { return Worst(b.Status, b.causes.worst().Status) }

// fill makes b the branch of a group of similar members, with all their children.
func (b *Branch) fill(group []*member) {
	first := group[0]
	b.Cause = first.cause(first.Result.Reason, first.Result.Message)
	b.Count = len(group)
	var links []link
	for _, m := range group {
		b.Objects = append(b.Objects, &m.Assessment)
		links = append(links, m.links...)
	}
	if len(group) == 1 {
		b.Branches, b.causes = first.Branches, first.causes
		return
	}
	b.Branches = append(remarkBranches(group), fold(links)...)
	b.causes = causesAmong(b.Branches)
}

func (m *member) cause(reason, message string) Cause {
	return Cause{
		Group: m.Group, Kind: m.Kind, Namespace: m.Namespace, Name: m.Name,
		Status: m.Result.Status, Reason: reason, Message: message, Count: 1,
	}
}

func (l link) likeness() likeness {
	// The reason is left out, since a crashing container's changes between back-offs.
	words := l.anonymous(cmp.Or(l.Result.Message, l.Result.Reason))
	key := likeness{kind: l.Kind, family: l.Namespace, status: l.Result.Status, words: words, isCause: l.isCause, superseded: l.Superseded}
	switch {
	case !l.isFoldable() || l.height > 1: // Folding a deep subtree would walk it again.
		return likeness{only: l.member}
	case l.Is("", "Pod"):
		key.family += "/" + l.podFamily()
		key.words, _, _ = strings.Cut(words, kinds.RestartsLead)
		key.hasRemarks = l.Result.Status == Healthy && len(l.remarks) > 0
	default:
		key.family += "/" + strings.TrimRight(l.Name, "0123456789") // A StatefulSet numbers its claims.
	}
	return key
}

func (m *member) isFoldable() bool { return m.Is("", "Pod") || m.Is("", "PersistentVolumeClaim") }

// remarkBranches returns the remarks on a group, one branch for similar ones.
func remarkBranches(group []*member) []*Branch {
	var branches []*Branch
	alike, counted := map[likeness]*Branch{}, map[*Branch]*member{}
	for _, m := range group {
		for _, r := range m.remarks {
			words, _, _ := strings.Cut(m.anonymous(r.message), kinds.RestartsLead)
			key := likeness{family: r.reason, words: words}
			b := alike[key]
			if b == nil {
				b = &Branch{Cause: m.cause(r.reason, r.message), IsCause: true}
				b.Status, b.Event = r.status, r.event
				alike[key], branches = b, append(branches, b)
			} else if counted[b] != m {
				b.Count++
			}
			counted[b] = m
		}
	}
	return branches
}

// podFamily is the name of a Pod's owner, or else its own up to the last dash.
func (m *member) podFamily() string {
	if len(m.owners) > 0 {
		return m.owners[0].name
	}
	if end := strings.LastIndexByte(m.Name, '-'); end > 0 {
		return m.Name[:end]
	}
	return m.Name
}

// anonymous removes m's uid, name, IP and node from a message, so that siblings' messages match.
func (m *member) anonymous(message string) string {
	for _, own := range [...]string{m.uid, m.Name, m.Root.Map("status").Text("podIP"), m.Root.Map("spec").Text("nodeName")} {
		if own != "" {
			message = withoutWord(message, own)
		}
	}
	return message
}

// withoutWord removes word wherever it is not part of a longer one.
func withoutWord(text, word string) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(text, word)
		if !found {
			return kept.String() + text
		}
		kept.WriteString(before)
		if before != "" && isAlphanumeric(before[len(before)-1]) || after != "" && isAlphanumeric(after[0]) {
			kept.WriteString(word)
		}
		text = after
	}
}

func isAlphanumeric(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
