package cluster

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/internal/workloads"
)

// Stall is a reason why an accepted object does not take effect. Its path names items by index.
type Stall = apiserver.Refusal

// The reasons that only a stall has. The others are refusals of a controller's request.
const (
	MissingReference apiserver.Reason = "missing-reference"
	CannotStart      apiserver.Reason = "cannot-start"
)

// Findings is what would follow the deploy of one object.
type Findings struct {
	Stalls    []Stall
	Unchecked []apiserver.Unchecked
}

func (f *Findings) stall(path paths.Path, reason apiserver.Reason, message string) {
	f.Stalls = append(f.Stalls, Stall{Path: path, Reason: reason, Message: message})
}

func (f *Findings) skip(message string) {
	if !slices.ContainsFunc(f.Unchecked, func(u apiserver.Unchecked) bool { return u.Message == message }) {
		f.Unchecked = append(f.Unchecked, apiserver.Unchecked{Message: message})
	}
}

// Follow finds what becomes of an object that the server has accepted. hasMasked says
// that reports mask some of its values.
func (s *State) Follow(o *Object, hasMasked func() bool) (Findings, error) {
	found := Findings{Stalls: slices.Clone(s.breakage()[o])}
	if o.Next == nil || !s.changesPods(o) {
		return found, nil
	}
	if o.Group == "" && o.Kind == "Pod" && (o.Live == nil || o.Recreated) {
		s.checkStart(o, workloads.Alone(o.Next), &found)
	}
	if o.Kind == "StatefulSet" && workloads.WaitsOnBrokenPod(o.ID, o.before(), o.Next, s.Before().List("", "Pod", o.Namespace)) {
		found.stall(paths.Of("spec", "template"), CannotStart,
			"a Pod is not ready, and under OrderedReady the controller replaces none until all are: delete that Pod after the deploy")
	}
	for queue := s.created(o); len(queue) > 0; {
		children := queue[0]
		queue = queue[1:]
		kind := children.Kind
		if kind == "ReplicaSet" && !s.admitsReplicaSets && s.ofKind("", "ResourceQuota", o.Namespace) == nil {
			continue // it is as valid as its Deployment, and nothing else judges it
		}
		cluster, manifest := s.at(o.Awaited), children.Manifest()
		cluster.used = func(quota *Object) admit.Resources { return s.ledger(o.Namespace)[charge{quota, o, children.Sort()}] }
		if kind == "PersistentVolumeClaim" && !children.FollowsPods() && cluster.Get(object.ID{Kind: kind, Namespace: o.Namespace, Name: tree.GetString(manifest, "metadata", "name")}) != nil {
			continue // it is left from an earlier Pod
		}
		response := s.create(manifest, cluster, apiserver.Validate, childObserver{hasMasked})
		if response.Err != nil {
			return found, response.Err
		}
		for _, refusal := range response.Refusals {
			if kind == "Pod" && s.isMendedByWebhook(o, children, refusal, hasMasked) {
				found.skip("its running Pods break the same rule as written, so a mutating webhook may mend this: " + refusal.Message)
				continue
			}
			found.stall(children.InWorkload(refusal.Path, o.Next), stallReason(refusal.Reason), "its "+kind+"s would be refused: "+describe(refusal, children, o))
		}
		for _, unchecked := range response.Unchecked {
			found.skip("for its " + kind + "s, " + unchecked.Message)
		}
		if kind == "Job" { // a policy may have changed it
			queue = children.AfterJob(response.Object)
		}
		if kind == "Pod" {
			pod := response.Requested
			children.Manifest = func() tree.Map { return pod }
			s.checkStart(o, children, &found)
			if o.Kind == "DaemonSet" && o.before()["status"] == nil && s.ofKind("", "ResourceQuota", o.Namespace) != nil {
				found.skip("quotas are judged for one of its Pods, since the number of its nodes is not known")
			}
		}
	}
	return found, nil
}

// isMendedByWebhook reports whether a mutating webhook sees a workload's Pods, and those that run
// would have had the same refusal. A webhook that adds limits or a securityContext leaves that trace.
func (s *State) isMendedByWebhook(o *Object, pods workloads.Children, refusal apiserver.Refusal, hasMasked func() bool) bool {
	running, status := pods.Predecessor(workloads.ChildrenOf(o.ID, o.before())), o.before()["status"]
	request := &admit.Request{
		Operation: admit.Create, ID: object.ID{Kind: "Pod", Namespace: o.Namespace}, Resource: "pods", Kind: s.Server.KindOf("v1", "Pod"),
		Object: pods.Manifest(), Cluster: s.Before(),
	}
	if running.Manifest == nil || (tree.IsZero(tree.Get(status, "availableReplicas")) && tree.IsZero(tree.Get(status, "numberAvailable"))) ||
		len(admit.Webhooks(request, "MutatingWebhookConfiguration")) == 0 {
		return false
	}
	before := s.at(deployer.Start)
	before.used = func(*Object) admit.Resources { return nil }
	earlier := s.create(running.Manifest(), before, apiserver.Validate, childObserver{hasMasked}).Refusals
	return slices.ContainsFunc(earlier, func(other apiserver.Refusal) bool { return other.Message == refusal.Message })
}

// describe names the child's field where the workload has no such field to point to.
func describe(refusal apiserver.Refusal, children workloads.Children, o *Object) string {
	if len(children.InWorkload(refusal.Path, o.Next)) != len(children.Source)+len(refusal.Path) {
		return refusal.Path.String() + ", which is made from this name, " + refusal.Message
	}
	return refusal.Message
}

// stallReason keeps admission's reasons, and calls every fault in a child's own content invalid.
func stallReason(reason apiserver.Reason) apiserver.Reason {
	switch reason {
	case admit.PodSecurity, admit.Policy, admit.LimitRange, admit.Quota, admit.NotFound:
		return reason
	}
	return apiserver.Invalid
}

// created returns what the object's controller would send because of this deploy.
func (s *State) created(o *Object) []workloads.Children {
	switch {
	case o.Next == nil || !s.changesPods(o):
		return nil
	case o.Recreated:
		return workloads.Created(o.ID, nil, s.settled(o))
	}
	return workloads.Created(o.ID, s.scaled(o, o.before(), (*Object).before), s.settled(o))
}

// create sends a controller's request.
func (s *State) create(obj tree.Map, cluster admit.Cluster, until apiserver.Stage, observer apiserver.Observer) apiserver.Response {
	envelope, err := object.Read(obj)
	kind := s.Server.KindOf(envelope.APIVersion, envelope.Kind)
	var manifest apiserver.Manifest
	if err == nil {
		manifest, err = apiserver.ReadManifest(&envelope, kind, envelope.APIVersion, envelope.Namespace)
	}
	if err != nil {
		return apiserver.Response{Err: err}
	}
	manifest.Checked.Placeholders = nil // they are the workload's, whose deployer decrypts it
	request := apiserver.Request{
		Verb: apiserver.Create, Until: until, Kind: kind, Manifest: &manifest, Body: manifest.Checked.Map(), Live: &apiserver.Live{},
		FieldValidation: apiserver.Ignore, FromGoType: true, Cluster: cluster, Observer: observer,
	}
	if envelope.Kind == "Pod" {
		// A template's containers are canonical already, and are most of a Pod.
		request.Like = tree.Map{"spec": tree.Map{"containers": tree.Get(obj, "spec", "containers"), "initContainers": tree.Get(obj, "spec", "initContainers")}}
	}
	return s.Server.Write(request)
}

// childObserver leaves paths as they are, since they are named in the workload.
type childObserver struct{ hasMasked func() bool }

func (childObserver) Name(path paths.Path, _ tree.Map) (paths.Path, bool) { return path, false }

func (childObserver) Changes(_, _ tree.Map) ([]apiserver.Change, error) { return nil, nil }

func (o childObserver) Quotable(_, _ tree.Map) func(paths.Path) bool {
	return func(paths.Path) bool { return !o.hasMasked() }
}

// checkStart finds what keeps new Pods from running once they are created.
func (s *State) checkStart(o *Object, pods workloads.Children, found *Findings) {
	workloads.KubeletObstacles(pods.Manifest(), func(path paths.Path, message string) {
		found.stall(pods.InWorkload(path, o.Next), CannotStart, message)
	})
	s.checkReferences(o, found)
}
