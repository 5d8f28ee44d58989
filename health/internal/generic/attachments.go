package generic

import (
	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

// attachments reads the Gateway API's convention for routes and policies, which
// have one set of conditions for each parent that they attach to.
func (r *reading) attachments(o *fields.Object, status *fields.Map) {
	for _, key := range [...]string{"parents", "ancestors"} {
		items, ok := status.Get(key).([]any)
		if !ok || len(items) > 0 && !isAttachment(items[0]) {
			continue
		}
		if len(items) == 0 {
			r.note(earlyStep, notAttached())
		}
		r.parents(o, status.List(key))
	}
}

func isAttachment(item any) bool {
	entry, _ := fields.Plain(item).(map[string]any)
	return entry["conditions"] != nil || entry["controllerName"] != nil
}

func (r *reading) parents(o *fields.Object, parents fields.List) {
	// Skip a controller's stale entries if it has written one for this generation.
	caughtUp := map[string]bool{}
	for parent := range parents.All {
		if _, old := outdated(o, &parent, parent.Conditions()); !old {
			caughtUp[parent.Text("controllerName")] = true
		}
	}
	for parent := range parents.All {
		conditions := parent.Conditions()
		if result, old := outdated(o, &parent, conditions); old {
			if !caughtUp[parent.Text("controllerName")] {
				r.note(underWay, result)
			}
			continue
		}
		switch own := readConditions("", conditions); {
		case own.weight <= noTrouble:
			r.note(fallsShort, notAttached())
		case own.result.Status == verdict.Degraded:
			r.note(failing, own.result)
		case own.result.Status == verdict.Progressing:
			r.note(underWay, own.result)
		default:
			r.note(own.weight, own.result)
		}
	}
}

func notAttached() verdict.Result {
	return verdict.Progressing.With("Pending", "waiting to be accepted by a parent")
}
