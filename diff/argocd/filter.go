package argocd

import (
	"slices"

	"github.com/livediff/livediff/internal/base/glob"
)

const unknownCluster = "the destination's URL is not known, so "

// filter is resource.exclusions and resource.inclusions, for one cluster.
type filter struct {
	exclusions, inclusions []kindSet
	// allowList says that what no inclusion matches is excluded.
	allowList bool
}

// kindSet is one entry of either list.
type kindSet struct {
	name   string
	groups []string // globs
	kinds  []string
}

func (k kindSet) has(group, kind string) bool {
	return glob.Any(k.groups, group) && (len(k.kinds) == 0 || slices.Contains(k.kinds, "*") || slices.Contains(k.kinds, kind))
}

// reason says why a kind is not compared, or is "" if it is.
func (f filter) reason(group, kind string) string {
	if group == "events.k8s.io" || group == "metrics.k8s.io" ||
		group == "" && kind == "Event" || group == "coordination.k8s.io" && kind == "Lease" {
		return "Argo CD always excludes this kind"
	}
	has := func(k kindSet) bool { return k.has(group, kind) }
	if i := slices.IndexFunc(f.exclusions, has); i >= 0 {
		return "excluded by " + f.exclusions[i].name
	}
	if f.allowList && !slices.ContainsFunc(f.inclusions, has) {
		return "not among argocd-cm's resource.inclusions"
	}
	return ""
}

// reach says whether an entry is about the destination cluster.
type reach int

const (
	elsewhere reach = iota
	here
	perhapsHere
)

func (l *loader) readExclusions(list setting) {
	for _, entry := range list.items() {
		switch kinds, where := l.readKindSet(entry); where {
		case here:
			l.filter.exclusions = append(l.filter.exclusions, kinds)
		case perhapsHere:
			entry.get("clusters").unused(unknownCluster + "these kinds are compared")
		}
	}
}

func (l *loader) readInclusions(list setting) {
	for _, entry := range list.items() {
		kinds, where := l.readKindSet(entry)
		if where == elsewhere {
			continue
		}
		l.filter.inclusions = append(l.filter.inclusions, kinds)
		if where == here {
			l.filter.allowList = true
		} else {
			entry.get("clusters").unused(unknownCluster + "this entry excludes nothing")
		}
	}
}

func (l *loader) readKindSet(entry setting) (kindSet, reach) {
	entry.only("apiGroups", "kinds", "clusters")
	groups, groupsOK := readGlobs(entry.get("apiGroups"))
	clusters, clustersOK := readGlobs(entry.get("clusters"))
	if !groupsOK || !clustersOK {
		entry.unused(badGlob)
		return kindSet{}, elsewhere
	}
	set := kindSet{name: entry.String(), groups: groups}
	for _, item := range entry.get("kinds").items() {
		kind := item.text()
		if kind != "*" && hasWildcard(kind) {
			item.unused(`Argo CD takes a kind here literally, unless it is "*"`)
		}
		set.kinds = append(set.kinds, kind)
	}
	switch {
	case glob.Any(clusters, l.cluster): // only "*" and the like match an unknown one
		return set, here
	case l.cluster == "":
		return set, perhapsHere
	}
	return set, elsewhere
}
