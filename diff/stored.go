package diff

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/tree/paths"
)

// answers holds what a Result's methods return once it has been read back, and its objects are gone.
type answers struct {
	contents  []Key
	dismissed []Dismissal
	// positions answers Locate. Any other path has the result's position.
	positions map[Path]Position
	// renamedFrom is the name of the Extraneous object that this one takes over from.
	renamedFrom   string
	renameChanges []Change
}

// UnmarshalJSON reads what [Result.MarshalJSON] wrote, or one result of a JSON report. The
// result has no objects, so it has no patch or prediction, and its Err is only text.
func (r *Result) UnmarshalJSON(text []byte) error {
	var in *jsonResult
	// The decoder's errors may quote values, which need not be masked.
	if json.Unmarshal(text, &in) != nil {
		return errors.New("it is not the JSON of a result")
	}
	if in != nil {
		*r = *in.read()
	}
	return nil
}

func (in *jsonResult) read() *Result {
	stored := &answers{contents: in.Contents, positions: map[Path]Position{}}
	judged := &judgement{recreated: in.Recreates, unchecked: readWarnings(in.Unchecked)}
	result := &Result{
		Key: in.Key, Status: in.Status, Mode: in.Mode, Deployer: in.Deployer, Health: in.Health, ResourceVersion: in.ResourceVersion,
		Position: in.Position, Changes: readChanges(in.Changes), Warnings: readWarnings(in.Warnings), HookEvents: in.HookEvents,
		stored: stored, judged: judged, causes: func() []health.Cause { return in.Causes },
	}
	if in.Error != "" {
		result.Err = errors.New(in.Error)
	}
	if in.RenamedFrom != nil {
		stored.renamedFrom, stored.renameChanges = in.RenamedFrom.Name, readChanges(in.RenamedFrom.Changes)
	}
	for _, r := range in.Refusals {
		judged.refusals = append(judged.refusals, Refusal{Path: readPath(r.Path, r.Pointer), Reason: r.Reason, Message: r.Message, Position: r.Position})
	}
	for _, s := range in.Stalls {
		judged.stalls = append(judged.stalls, Stall{Path: readPath(s.Path, s.Pointer), Reason: s.Reason, Message: s.Message, Position: s.Position})
	}
	for _, d := range in.Dismissed {
		stored.dismissed = append(stored.dismissed, Dismissal{
			Path: readPath(d.Path, d.Pointer), Reason: d.Reason, Message: d.Message,
			Desired: d.Desired, Live: d.Live, Masked: d.Masked, Manager: d.Manager, Rule: d.Rule,
		})
	}
	for _, warnings := range [][]jsonWarning{in.Warnings, in.Unchecked} {
		for _, w := range warnings {
			stored.positions[readPath(w.Path, w.Pointer)] = w.Position
		}
	}
	return result
}

func readChanges(stored []jsonChange) (changes []Change) {
	value := func(v *any) any {
		if v == nil {
			return nil
		}
		return *v
	}
	for _, c := range stored {
		changes = append(changes, Change{
			Op: c.Op, Path: readPath(c.Path, c.Pointer), From: value(c.From), To: value(c.To), Masked: c.Masked,
			Immutable: c.Immutable, RestartsPods: c.RestartsPods, Manager: c.Manager, Position: c.Position,
		})
	}
	return changes
}

func readWarnings(stored []jsonWarning) (warnings []Warning) {
	for _, w := range stored {
		warnings = append(warnings, Warning{Code: w.Code, Path: readPath(w.Path, w.Pointer), Message: w.Message})
	}
	return warnings
}

func readPath(dotted, pointer string) Path { return Path(paths.NewPrinted(dotted, pointer)) }
