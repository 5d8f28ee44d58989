package kinds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
	"github.com/livediff/livediff/internal/tree"
)

func volumeClaim(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	switch phase := status.String("phase"); phase {
	case "":
		return verdict.NoStatus()
	case "Pending":
		return verdict.Progressing.With(phase, "waiting for a volume, or for a first pod to use the claim")
	case "Lost":
		return verdict.Degraded.With(phase, "the bound volume no longer exists")
	case "Bound":
	default:
		return unknownPhase(phase)
	}
	result := worseOf(verdict.Result{Status: verdict.Healthy}, worseOf(claimResize(o), claimModification(o)))
	for item := range status.List("conditions").All {
		c := item.Condition()
		if !c.IsTrue() {
			continue
		}
		switch c.Type {
		case "ControllerResizeError", "NodeResizeError", "ModifyVolumeError":
			return verdict.Degraded.Because(c)
		case "Resizing", "FileSystemResizePending", "ModifyingVolume":
			result = worseOf(verdict.Progressing.Because(c), result)
		}
	}
	return result
}

// claimResize returns the zero Result unless a claim has less storage than it asks for.
func claimResize(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	requests, capacity := o.Root.Map("spec").Map("resources").Map("requests"), status.Map("capacity")
	progress := "the volume has " + capacity.Text("storage") + " of the " + requests.Text("storage") + " requested"
	// Before 1.28 the field was resizeStatus, and before 1.31 Infeasible was Failed.
	switch step := cmp.Or(status.Map("allocatedResourceStatuses").String("storage"), status.String("resizeStatus")); {
	case strings.HasSuffix(step, "Infeasible") || strings.HasSuffix(step, "Failed"):
		return verdict.Degraded.With(step, "the driver cannot resize it: "+progress)
	case strings.HasSuffix(step, "InProgress") || strings.HasSuffix(step, "Pending"):
		return verdict.Progressing.With(step, progress)
	}
	want, wantErr := tree.Quantity(requests.Get("storage"))
	have, haveErr := tree.Quantity(capacity.Get("storage"))
	if wantErr == nil && haveErr == nil && have.Cmp(want) < 0 {
		return verdict.Progressing.With("ResizePending", progress)
	}
	return verdict.Result{}
}

// claimModification returns the zero Result unless a claim is to get another VolumeAttributesClass.
func claimModification(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	modification, wanted := status.Map("modifyVolumeStatus"), o.Root.Map("spec").String("volumeAttributesClassName")
	class := "the VolumeAttributesClass " + cmp.Or(modification.String("targetVolumeAttributesClassName"), wanted)
	switch step := modification.String("status"); {
	case step == "Infeasible":
		return verdict.Degraded.With("ModifyVolumeInfeasible", "the driver refuses "+class)
	case step != "" || wanted != "" && wanted != status.String("currentVolumeAttributesClassName"):
		return verdict.Progressing.With("ModifyVolume"+cmp.Or(step, "Pending"), class+" is not applied yet")
	}
	return verdict.Result{}
}

func volume(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	switch phase := status.String("phase"); phase {
	case "":
		return verdict.NoStatus()
	case "Pending":
		return verdict.Progressing.With(phase, "the volume is not available yet")
	case "Available", "Bound", "Released":
		return verdict.Healthy.With(phase, "")
	case "Failed":
		return verdict.Degraded.With(cmp.Or(status.String("reason"), phase), cmp.Or(status.String("message"), "the volume could not be reclaimed"))
	default:
		return unknownPhase(phase)
	}
}

func volumeAttachment(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	switch {
	case status.Has("attachError"):
		return verdict.Degraded.With("AttachError", status.Map("attachError").String("message"))
	case status.Has("detachError"):
		return verdict.Degraded.With("DetachError", status.Map("detachError").String("message"))
	case !status.Bool("attached"):
		return verdict.Progressing.With("Attaching", "the volume is not attached yet")
	}
	return verdict.Result{Status: verdict.Healthy}
}

func unknownPhase(phase string) verdict.Result {
	return verdict.Unknown.With("UnknownPhase", "the phase "+phase+" is not one that this kind has")
}

// worseOf returns first on a tie. Each is Healthy, Progressing, Degraded or the zero Result.
func worseOf(first, second verdict.Result) verdict.Result {
	order := []verdict.Status{verdict.Healthy, verdict.Progressing, verdict.Degraded}
	if slices.Index(order, second.Status) > slices.Index(order, first.Status) {
		return second
	}
	return first
}
