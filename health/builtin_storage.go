package health

import (
	"cmp"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

func volumeClaim(o *object) Result {
	status := o.root.Map("status")
	switch phase := status.String("phase"); phase {
	case "":
		return noStatus()
	case "Pending":
		return verdict(Progressing, phase, "waiting for a volume, or for a first pod to use the claim")
	case "Lost":
		return verdict(Degraded, phase, "the bound volume no longer exists")
	case "Bound":
	default:
		return unknownPhase(phase)
	}
	result := worseOf(Result{Status: Healthy}, worseOf(claimResize(o), claimModification(o)))
	conditions := status.List("conditions")
	for i := range conditions.Len() {
		item := conditions.At(i)
		c := item.Condition()
		if !c.IsTrue() {
			continue
		}
		switch c.Type {
		case "ControllerResizeError", "NodeResizeError", "ModifyVolumeError":
			return because(c, Degraded)
		case "Resizing", "FileSystemResizePending", "ModifyingVolume":
			result = worseOf(because(c, Progressing), result)
		}
	}
	return result
}

// claimResize returns the zero Result unless a claim has less storage than it asks for.
func claimResize(o *object) Result {
	status := o.root.Map("status")
	requests, capacity := o.root.Map("spec").Map("resources").Map("requests"), status.Map("capacity")
	progress := "the volume has " + capacity.Text("storage") + " of the " + requests.Text("storage") + " requested"
	// Before 1.28 the field was resizeStatus, and before 1.31 Infeasible was Failed.
	switch step := cmp.Or(status.Map("allocatedResourceStatuses").String("storage"), status.String("resizeStatus")); {
	case strings.HasSuffix(step, "Infeasible") || strings.HasSuffix(step, "Failed"):
		return verdict(Degraded, step, "the driver cannot resize it: "+progress)
	case strings.HasSuffix(step, "InProgress") || strings.HasSuffix(step, "Pending"):
		return verdict(Progressing, step, progress)
	}
	want, wantErr := tree.Quantity(requests.Get("storage"))
	have, haveErr := tree.Quantity(capacity.Get("storage"))
	if wantErr == nil && haveErr == nil && have.Cmp(want) < 0 {
		return verdict(Progressing, "ResizePending", progress)
	}
	return Result{}
}

// claimModification returns the zero Result unless a claim is to get another VolumeAttributesClass.
func claimModification(o *object) Result {
	status := o.root.Map("status")
	modification, wanted := status.Map("modifyVolumeStatus"), o.root.Map("spec").String("volumeAttributesClassName")
	class := "the VolumeAttributesClass " + cmp.Or(modification.String("targetVolumeAttributesClassName"), wanted)
	switch step := modification.String("status"); {
	case step == "Infeasible":
		return verdict(Degraded, "ModifyVolumeInfeasible", "the driver refuses "+class)
	case step != "" || wanted != "" && wanted != status.String("currentVolumeAttributesClassName"):
		return verdict(Progressing, "ModifyVolume"+cmp.Or(step, "Pending"), class+" is not applied yet")
	}
	return Result{}
}

func volume(o *object) Result {
	status := o.root.Map("status")
	switch phase := status.String("phase"); phase {
	case "":
		return noStatus()
	case "Pending":
		return verdict(Progressing, phase, "the volume is not available yet")
	case "Available", "Bound", "Released":
		return verdict(Healthy, phase, "")
	case "Failed":
		return verdict(Degraded, cmp.Or(status.String("reason"), phase), cmp.Or(status.String("message"), "the volume could not be reclaimed"))
	default:
		return unknownPhase(phase)
	}
}

func volumeAttachment(o *object) Result {
	status := o.root.Map("status")
	switch {
	case status.Has("attachError"):
		return verdict(Degraded, "AttachError", status.Map("attachError").String("message"))
	case status.Has("detachError"):
		return verdict(Degraded, "DetachError", status.Map("detachError").String("message"))
	case !status.Bool("attached"):
		return verdict(Progressing, "Attaching", "the volume is not attached yet")
	}
	return Result{Status: Healthy}
}

func unknownPhase(phase string) Result {
	return verdict(Unknown, "UnknownPhase", "the phase "+phase+" is not one that this kind has")
}
