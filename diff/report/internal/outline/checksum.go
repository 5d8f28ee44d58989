package outline

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
)

// A chart makes its Pods restart for new settings by putting their checksum in an annotation.
// The hashes say nothing, so the report names the settings, and shows them beside the workload.

// followChecksums gives each such change the changed ConfigMaps and Secrets that its Pods read.
func followChecksums(entries []*entry) {
	changed := map[diff.Key]*entry{}
	for _, e := range entries {
		if holdsOnlyData(e.Key) && slices.ContainsFunc(e.changes, func(c change) bool { return c.topic == Data }) {
			changed[e.Key] = e
		}
	}
	for _, e := range entries {
		var read []*entry
		for i, c := range e.changes {
			name := checksumName(c)
			if name == "" || len(changed) == 0 {
				continue
			}
			if read == nil {
				read = readBy(e, changed)
			}
			// Where the annotation names a kind, only that one is meant.
			e.changes[i].follows = slices.DeleteFunc(slices.Clone(read), func(source *entry) bool {
				if object.ID(source.Key).IsSecret() {
					return strings.Contains(name, "configmap")
				}
				return strings.Contains(name, "secret")
			})
		}
	}
}

// checksumName returns the annotation in lower case if a change is to a checksum that restarts Pods.
func checksumName(c change) string {
	_, name, _ := strings.Cut(c.label, ".metadata.annotations")
	if name = strings.ToLower(name); !c.RestartsPods || c.Op != diff.Replace || !strings.Contains(name, "checksum") && !strings.Contains(name, "hash") {
		return ""
	}
	return name
}

func readBy(workload *entry, among map[diff.Key]*entry) []*entry {
	_, after := workload.BeforeAfter()
	obj, _ := object.Read(after) // it was compared, or is nil
	obj.Namespace = workload.Key.Namespace
	read, seen := []*entry{}, map[*entry]bool{}
	for _, reference := range references.OfPods(obj) {
		if e := among[diff.Key(reference.ID)]; e != nil && !seen[e] {
			read, seen[e] = append(read, e), true
		}
	}
	return read
}

// followsText is as in "follows ConfigMap settings", or "".
func (c change) followsText() string {
	if len(c.follows) == 0 {
		return ""
	}
	return "follows " + display.Some(shortNames(keysOf(c.follows)))
}

// besideRestarts moves the block of each such source up, to just after the first restart that it causes.
func besideRestarts(blocks []*Block) []*Block {
	later := map[*entry]*Block{}
	for _, b := range blocks {
		if len(b.entries) == 1 && b.Severity > Restart {
			later[b.entries[0]] = b
		}
	}
	ordered, moved := make([]*Block, 0, len(blocks)), map[*Block]bool{}
	for _, b := range blocks {
		if moved[b] {
			continue
		}
		ordered = append(ordered, b)
		for _, c := range b.changes {
			for _, source := range c.follows {
				if next := later[source]; next != nil && !moved[next] && b.Severity == Restart {
					next.Severity, moved[next], ordered = Restart, true, append(ordered, next)
				}
			}
		}
	}
	return ordered
}
