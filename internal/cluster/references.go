package cluster

import (
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/internal/workloads"
)

// requiredBy returns what the Pods of o cannot do without. obj is o, before or after.
func requiredBy(o *Object, obj tree.Map) []references.Reference {
	return slices.DeleteFunc(references.OfPods(object.Object{ID: o.ID, Root: obj}), func(ref references.Reference) bool { return ref.Optional })
}

// isAdmitted reports whether admission, and not the kubelet, asks for the target.
func isAdmitted(ref references.Reference) bool {
	return ref.Use == references.ServiceAccount || ref.Use == references.PriorityClass || ref.Use == references.RuntimeClass
}

// fault is what is wrong with a reference.
type fault struct {
	path    paths.Path
	problem string
	// isDoubtful says that one of the deploy's own Pods, or an operator, may mend it.
	isDoubtful bool
}

// faultOf returns nil for a reference that is sound, or of which nothing is known.
func (s *State) faultOf(ref references.Reference, turn deployer.Turn) *fault {
	cluster, target := s.at(turn), s.byID[ref.ID]
	obj := cluster.Get(ref.ID)
	switch {
	case obj == nil && cluster.IsAbsent(ref.ID):
		problem := "does not exist: create it, or mark the reference optional"
		if target != nil && target.Deleted {
			problem = "this deploy deletes"
		} else if target != nil {
			problem = "this deploy creates only later"
		}
		return &fault{ref.Path.Steps(), fmt.Sprintf("the %s %s, which %s", ref.Kind, ref.Name, problem), target == nil && (s.makers().namesakes[ref.ID] || s.writers().mayWrite(ref.ID, "create"))}
	case obj == nil || ref.Key == "" || target.Unjudged || hasKey(obj, ref.Key) || s.makers().makes(ref.ID):
		return nil
	}
	isEmpty := len(tree.GetMap(obj, "data")) == 0
	return &fault{ref.KeyPath.Steps(), fmt.Sprintf("the key %s, which the %s %s would lack", ref.Key, ref.Kind, ref.Name), isEmpty && s.writers().mayWrite(ref.ID, "create", "update", "patch")}
}

func hasKey(obj tree.Map, key string) bool {
	return slices.ContainsFunc([]string{"data", "binaryData", "stringData"}, func(field string) bool {
		_, found := tree.GetMap(obj, field)[key]
		return found
	})
}

func needer(ref references.Reference) string {
	if ref.Container == "" {
		return "a Pod needs "
	}
	return "container " + ref.Container + " needs "
}

// checkReferences finds what the new Pods of o would wait for in vain.
func (s *State) checkReferences(o *Object, found *Findings) {
	for _, ref := range requiredBy(o, o.Next) {
		if isAdmitted(ref) {
			continue
		}
		switch f := s.faultOf(ref, o.Awaited); {
		case f == nil:
		case f.isDoubtful:
			found.skip(needer(ref) + "the " + ref.Kind + " " + ref.Name + ", which is absent or empty unless one of the deploy's own Pods, or an operator, writes it")
		default:
			found.stall(f.path, MissingReference, needer(ref)+f.problem)
		}
	}
}

// findBreakage finds what the deploy takes from workloads that get no new Pods by it.
func (s *State) findBreakage() map[*Object][]Stall {
	broken := map[*Object][]Stall{}
	s.findLostEndpoints(broken)
	losses := map[string]bool{} // by namespace, or "" for all
	for _, o := range s.Objects {
		if o.Deleted || ((o.IsSecret() || o.Group == "" && o.Kind == "ConfigMap") && o.Live != nil && o.changes()) {
			losses[o.Namespace] = true
		}
	}
	for _, o := range s.Objects {
		if (!losses[o.Namespace] && !losses[""]) || !s.keepsPods(o) {
			continue
		}
		for _, ref := range requiredBy(o, o.after()) {
			target := s.byID[ref.ID]
			if target == nil || !target.changes() || s.faultOf(ref, deployer.Start) != nil {
				continue
			}
			f, reason := s.faultOf(ref, deployer.End), MissingReference
			if isAdmitted(ref) {
				reason = apiserver.NotFound
			}
			switch {
			case f == nil || f.isDoubtful:
			case o.Next != nil && !o.Unjudged:
				broken[o] = append(broken[o], Stall{Path: f.path, Reason: reason, Message: "its next Pod cannot start: " + needer(ref) + f.problem})
			default: // it has no result of its own
				broken[target] = append(broken[target], Stall{Reason: reason, Message: "the next Pod of " + o.String() + " cannot start: " + needer(ref) + f.problem})
			}
		}
	}
	return broken
}

// keepsPods reports whether a workload goes on needing Pods, and gets none from this deploy.
func (s *State) keepsPods(o *Object) bool {
	if !workloads.HasController(o.ID) || o.Kind == "Job" || o.Deleted || o.Live == nil || o.isControlled() {
		return false
	}
	isPods := func(c workloads.Children) bool { return c.Kind == "Pod" && c.Count > 0 }
	return slices.ContainsFunc(workloads.ChildrenOf(o.ID, o.after()), isPods) && !slices.ContainsFunc(s.created(o), isPods)
}

// isControlled reports whether another workload stands for this one, as a Deployment does for its ReplicaSets.
func (o *Object) isControlled() bool {
	return slices.ContainsFunc(tree.GetList(o.Live, "metadata", "ownerReferences"), func(owner any) bool {
		group, _ := object.SplitAPIVersion(tree.GetString(owner, "apiVersion"))
		_, hasPods := references.PodTemplate(object.ID{Group: group, Kind: tree.GetString(owner, "kind")})
		return hasPods
	})
}
