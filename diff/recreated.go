package diff

import (
	"slices"
	"strconv"

	"github.com/livediff/livediff/internal/deployer"
)

// splitRecreated parts the manifests that share a name and may: hooks for different
// events, and objects with the same generateName.
func (m *matching) splitRecreated() {
	for _, g := range slices.Clone(m.groups) {
		if g.err != nil || (len(g.desired) < 2 && len(g.live) < 2) {
			continue
		}
		parts := map[string]*group{}
		partFor := func(in *input, index int) *group {
			name := deployer.HookEvents(&in.Object)
			if in.HasGeneratedName() {
				name = strconv.Itoa(index)
			}
			if in.FromCluster() && parts[""] != nil && deployer.IsHelmHook(&in.Object) {
				name = "" // whichever made it, Helm takes it for the release's object
			}
			if len(parts) == 0 {
				parts[name] = g
			} else if parts[name] == nil {
				parts[name] = &group{id: g.id}
				m.groups = append(m.groups, parts[name])
			}
			return parts[name]
		}
		desired, live := g.desired, g.live
		if len(live) > 1 && live[0].FromCluster() {
			continue // snapshots of one object
		}
		g.desired, g.live = nil, nil
		for i, in := range desired {
			part := partFor(in, i)
			part.desired = append(part.desired, in)
		}
		for i, in := range live {
			part := partFor(in, i)
			part.live = append(part.live, in)
		}
	}
}
