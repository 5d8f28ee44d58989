package health

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// AssessAll judges each object as [Assess] does, and looks among the others for
// what is behind its verdict. The result has one Assessment for each object, in order.
//
// It follows owners and deployers to what they make, a route or a webhook to its Services, a
// Service to its endpoints and Pods, an object in trouble to whatever it refers to, and each
// of those to its Warning Events. docs/health-causes.md has the table.
// A reference is matched by uid, and by name only where a side has no uid. An
// object that is not in the set is never taken to be missing.
//
// The work is in proportion to the set, and a cycle is cut.
func AssessAll(objects []*unstructured.Unstructured, custom ...Func) []*Assessment {
	assessments := make([]*Assessment, len(objects))
	members := make([]*member, 0, len(objects))
	for i, obj := range objects {
		if obj == nil {
			assessments[i] = &Assessment{Result: Assess(nil)}
			continue
		}
		m := newMember(obj, custom)
		assessments[i], members = &m.Assessment, append(members, m)
	}
	newIndex(members).explainAll(members)
	return assessments
}

// Assessment is an object's verdict and its place in a set. Assessments share
// their branches, so none may be modified.
type Assessment struct {
	// Result is the verdict on the object alone.
	Result Result
	// Owner is the object's controller, or another of its owners, if the set
	// has one. Following it always comes to an end.
	Owner *Assessment
	// Branches holds the object's children in the tree, worst first: all that it owns,
	// healthy or not, and whatever else is among its causes.
	Branches []*Branch
	// Superseded says that the object is a failed Pod or Job that its workload has got over, such
	// as an evicted Pod. Kubernetes keeps those. Leave it out of a total.
	Superseded bool

	member *member
	causes causeList
}

// Branch is a line in the tree under an object: an object, several similar Pods or
// claims, or a remark on the line above, such as an Event.
type Branch struct {
	// Cause describes the line, whether or not something is wrong with it.
	Cause
	// Objects is empty for a remark.
	Objects  []*Assessment
	Branches []*Branch
	// IsCause says that the branch is among its parent's causes.
	IsCause bool

	causes causeList
}

// Fold returns the top of a tree: a branch for each of the objects that AssessAll
// judged, worst first, with similar Pods folded.
func Fold(assessments []*Assessment) []*Branch {
	var links []link
	for _, a := range assessments {
		if a != nil && a.member != nil {
			links = append(links, link{member: a.member})
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return compareMembers(a.member, b.member) })
	return fold(links)
}

// Cause is something wrong with an object, or with one that it depends on.
type Cause struct {
	// Group, Kind, Namespace and Name are those of the object at fault. For an
	// Event that is the object which it is about.
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Status is that object's verdict or, for a fault that only the set shows, that fault's.
	Status  Status `json:"status"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Event says that the reason and message are those of a Warning Event.
	Event bool `json:"event,omitempty"`
	// Count is how many similar objects the cause stands for. Name is the first.
	Count int `json:"count"`
}

// Causes returns what is behind the verdict, deepest first, with similar Pods folded: at
// most 32 causes, the worst among them. A Healthy object may have causes too, as a
// Service with no ready endpoint does.
func (a *Assessment) Causes() []Cause {
	var causes []Cause
	for _, c := range a.causes {
		causes = append(causes, *c.Cause)
	}
	return causes
}

// Strict returns the verdict of the object's worst cause where that is worse
// than its own, and otherwise its own.
func (a *Assessment) Strict() Result {
	result := a.Result
	if worst := a.causes.worst(); Compare(worst.Status, result.Status) > 0 {
		result.Status, result.Reason, result.Basis = worst.Status, worst.Reason, BasisCause
		result.Message = oneLine(worst.Kind+" "+worst.Name+": "+worst.Message, maxMessage)
	}
	return result
}
