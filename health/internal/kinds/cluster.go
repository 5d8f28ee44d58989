package kinds

import (
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

func namespace(o *fields.Object) verdict.Result {
	switch phase := o.Root.Map("status").String("phase"); phase {
	case "", "Active": // No controller has to act before a namespace is usable.
		return verdict.Result{Status: verdict.Healthy}
	case "Terminating":
		return verdict.Progressing.With(phase, strings.TrimSuffix("being deleted; "+NamespaceObstacles(o), "; "))
	default:
		return unknownPhase(phase)
	}
}

// NamespaceObstacles returns what a Namespace says is holding up its deletion. Each of its conditions names one.
func NamespaceObstacles(o *fields.Object) string {
	var obstacles []string
	for _, c := range o.Root.Lenient("status").Conditions() {
		if c.IsTrue() && c.Message != "" {
			obstacles = append(obstacles, c.Message)
		}
	}
	return strings.Join(obstacles, "; ")
}

func node(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	ready := status.FindCondition("Ready")
	if ready.Type == "" {
		return verdict.NoStatus()
	}
	// Unknown means that the kubelet has stopped reporting.
	if !ready.IsTrue() {
		return verdict.Degraded.Because(ready)
	}
	for _, name := range [...]string{"NetworkUnavailable", "MemoryPressure", "DiskPressure", "PIDPressure"} {
		if c := status.FindCondition(name); c.IsTrue() {
			return verdict.Degraded.Because(c)
		}
	}
	if o.Root.Map("spec").Bool("unschedulable") {
		return verdict.Suspended.With("Cordoned", "the node accepts no new pods")
	}
	return verdict.Result{Status: verdict.Healthy}
}

func customResourceDefinition(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	if c := status.FindCondition("Terminating"); c.IsTrue() {
		return verdict.Progressing.Because(c)
	}
	if result, ok := trailing(o, status); ok {
		return result
	}
	if c := status.FindCondition("NamesAccepted"); c.IsFalse() {
		return verdict.Degraded.Because(c)
	}
	if c := status.FindCondition("NonStructuralSchema"); c.IsTrue() {
		return verdict.Degraded.Because(c)
	}
	switch c := status.FindCondition("Established"); {
	case c.Type == "":
		return verdict.NoStatus()
	case c.IsTrue():
		return verdict.Result{Status: verdict.Healthy}
	case c.IsFalse() && c.Reason != "Installing":
		return verdict.Degraded.Because(c)
	default:
		return verdict.Progressing.Because(c)
	}
}

func apiService(o *fields.Object) verdict.Result {
	switch c := o.Root.Map("status").FindCondition("Available"); {
	case c.Type == "":
		return verdict.NoStatus()
	case c.IsTrue():
		return verdict.Result{Status: verdict.Healthy}
	default:
		// Not Degraded: the same reasons appear while the backing pods start.
		return verdict.Progressing.Because(c)
	}
}

func signingRequest(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	for _, name := range [...]string{"Denied", "Failed"} {
		// In v1beta1 these conditions have no status.
		if c := status.FindCondition(name); c.Type != "" && !c.IsFalse() {
			return verdict.Degraded.Because(c)
		}
	}
	switch {
	case status.Has("certificate"):
		return verdict.Healthy.With("Issued", "")
	case status.FindCondition("Approved").Type != "":
		return verdict.Progressing.With("Approved", "waiting for the signer")
	}
	return verdict.Progressing.With("Pending", "waiting for approval")
}
