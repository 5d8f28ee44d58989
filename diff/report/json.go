package report

import (
	"cmp"
	"io"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
)

// jsonVersion changes only if a key is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version  int           `json:"version"`
	Status   diff.Status   `json:"status"`
	Health   health.Status `json:"health"`
	Results  []jsonResult  `json:"results"`
	Warnings []jsonWarning `json:"warnings,omitempty"`
	Errors   []jsonError   `json:"errors,omitempty"`
	Tool     string        `json:"tool,omitempty"`
	Findings []jsonFinding `json:"findings,omitempty"`
}

type jsonResult struct {
	jsonKey
	Status          diff.Status      `json:"status"`
	Mode            diff.Mode        `json:"mode,omitempty"`
	Deployer        diff.Deployer    `json:"deployer,omitempty"`
	HookEvents      []string         `json:"hookEvents,omitempty"`
	Health          health.Result    `json:"health"`
	Causes          []health.Cause   `json:"causes,omitempty"`
	ResourceVersion string           `json:"resourceVersion,omitempty"`
	Position        jsonPosition     `json:"position,omitzero"`
	NeedsReplace    bool             `json:"needsReplace,omitempty"`
	Recreates       bool             `json:"recreates,omitempty"`
	Changes         []jsonChange     `json:"changes"`
	RenamedFrom     *jsonRenamedFrom `json:"renamedFrom,omitempty"`
	RenamedTo       *jsonRenamedTo   `json:"renamedTo,omitempty"`
	Refusals        []jsonRefusal    `json:"refusals,omitempty"`
	Stalls          []jsonStall      `json:"stalls,omitempty"`
	Contents        []jsonKey        `json:"contents,omitempty"`
	Unchecked       []jsonWarning    `json:"unchecked,omitempty"`
	Dismissed       []jsonDismissal  `json:"dismissed,omitempty"`
	Warnings        []jsonWarning    `json:"warnings,omitempty"`
	Error           string           `json:"error,omitempty"`
}

type jsonRenamedFrom struct {
	Name    string       `json:"name"`
	Changes []jsonChange `json:"changes"`
}

type jsonRenamedTo struct {
	Name string `json:"name"`
}

type (
	jsonRefusal = jsonProblem[diff.RefusalReason]
	jsonStall   = jsonProblem[diff.StallReason]
)

type jsonProblem[Reason ~string] struct {
	Path     string       `json:"path"`
	Pointer  string       `json:"pointer"`
	Reason   Reason       `json:"reason"`
	Message  string       `json:"message"`
	Position jsonPosition `json:"position,omitzero"`
}

type jsonChange struct {
	Op      diff.Op `json:"op"`
	Path    string  `json:"path"`
	Pointer string  `json:"pointer"`
	// Pointers, so that a null value differs from none.
	From         *any         `json:"from,omitempty"`
	To           *any         `json:"to,omitempty"`
	Masked       bool         `json:"masked,omitempty"`
	Immutable    bool         `json:"immutable,omitempty"`
	RestartsPods bool         `json:"restartsPods,omitempty"`
	Manager      string       `json:"manager,omitempty"`
	Position     jsonPosition `json:"position,omitzero"`
}

type jsonDismissal struct {
	Path    string      `json:"path"`
	Pointer string      `json:"pointer"`
	Reason  diff.Reason `json:"reason"`
	Message string      `json:"message"`
	Desired any         `json:"desired,omitempty"`
	Live    any         `json:"live,omitempty"`
	Masked  bool        `json:"masked,omitempty"`
	Manager string      `json:"manager,omitempty"`
	Rule    string      `json:"rule,omitempty"`
}

type jsonWarning struct {
	Code     diff.WarningCode `json:"code"`
	Path     string           `json:"path,omitempty"`
	Pointer  string           `json:"pointer,omitempty"`
	Message  string           `json:"message"`
	Position jsonPosition     `json:"position,omitzero"`
}

type jsonFinding struct {
	Rule     string       `json:"rule"`
	Level    Level        `json:"level"`
	Message  string       `json:"message"`
	Object   jsonKey      `json:"object,omitzero"`
	Path     string       `json:"path,omitempty"`
	Pointer  string       `json:"pointer,omitempty"`
	Position jsonPosition `json:"position,omitzero"`
}

type jsonKey struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type jsonError struct {
	Message  string       `json:"message"`
	Position jsonPosition `json:"position,omitzero"`
}

type jsonPosition struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func writeJSON(w io.Writer, r *diff.Report, opts Options) error {
	out := jsonReport{
		Version:  jsonVersion,
		Status:   r.Status,
		Health:   r.Health,
		Results:  make([]jsonResult, len(r.Results)),
		Warnings: jsonWarnings(r.Warnings, nil),
	}
	written := make(map[*diff.Result]*jsonResult, len(r.Results))
	for i, result := range r.Results {
		out.Results[i], written[result] = jsonResultOf(result, opts.Explain), &out.Results[i]
	}
	for _, rename := range r.Renames() {
		written[rename.To].RenamedFrom = &jsonRenamedFrom{rename.From.Key.Name, jsonChanges(rename.Changes)}
		written[rename.From].RenamedTo = &jsonRenamedTo{rename.To.Key.Name}
	}
	for _, err := range inputErrors(opts.InputErrors) {
		out.Errors = append(out.Errors, jsonError{err.Message, jsonPosition(err.Position)})
	}
	if opts.Tool != outline.OwnName {
		out.Tool = opts.Tool
	}
	for _, f := range opts.Findings {
		out.Findings = append(out.Findings, jsonFinding{f.Rule, f.Level, f.Message, jsonKey(f.Object), f.Path.String(), f.Path.Pointer(), jsonPosition(f.Position)})
	}
	return display.JSON(w, out)
}

func jsonResultOf(result *diff.Result, explain bool) jsonResult {
	out := jsonResult{
		jsonKey:         jsonKey(result.Key),
		Status:          result.Status,
		Mode:            result.Mode,
		Deployer:        result.Deployer,
		HookEvents:      result.HookEvents,
		Health:          result.Health,
		ResourceVersion: result.ResourceVersion,
		Position:        jsonPosition(result.Position),
		NeedsReplace:    result.NeedsReplace(),
		Recreates:       result.Recreates(),
		Changes:         jsonChanges(result.Changes),
		Causes:          result.Causes(),
		Unchecked:       jsonWarnings(result.Unchecked(), result),
		Warnings:        jsonWarnings(result.Warnings, result),
	}
	out.Health.Status = cmp.Or(out.Health.Status, health.None)
	out.Health.ResourceVersion = "" // the result has it
	for _, r := range result.Refusals() {
		out.Refusals = append(out.Refusals, jsonRefusal{r.Path.String(), r.Path.Pointer(), r.Reason, r.Message, jsonPosition(r.Position)})
	}
	for _, s := range result.Stalls() {
		out.Stalls = append(out.Stalls, jsonStall{s.Path.String(), s.Path.Pointer(), s.Reason, s.Message, jsonPosition(s.Position)})
	}
	for _, key := range result.Contents() {
		out.Contents = append(out.Contents, jsonKey(key))
	}
	if result.Err != nil {
		out.Error = result.Err.Error()
	}
	if !explain {
		return out
	}
	for _, d := range result.Dismissed() {
		out.Dismissed = append(out.Dismissed, jsonDismissal{
			Path: d.Path.String(), Pointer: d.Path.Pointer(), Reason: d.Reason, Message: d.Message,
			Desired: d.Desired, Live: d.Live, Masked: d.Masked, Manager: d.Manager, Rule: d.Rule,
		})
	}
	return out
}

func jsonChanges(changes []diff.Change) []jsonChange {
	out := make([]jsonChange, len(changes))
	for i := range changes {
		out[i] = jsonChangeOf(&changes[i])
	}
	return out
}

func jsonChangeOf(c *diff.Change) jsonChange {
	out := jsonChange{
		Op: c.Op, Path: c.Path.String(), Pointer: c.Path.Pointer(),
		Masked: c.Masked, Immutable: c.Immutable, RestartsPods: c.RestartsPods,
		Manager: c.Manager, Position: jsonPosition(c.Position),
	}
	if c.Op != diff.Add {
		out.From = &c.From
	}
	if c.Op != diff.Remove {
		out.To = &c.To
	}
	return out
}

// jsonWarnings takes a nil result for the warnings about no object.
func jsonWarnings(warnings []diff.Warning, of *diff.Result) []jsonWarning {
	var out []jsonWarning
	for _, w := range warnings {
		written := jsonWarning{Code: w.Code, Path: w.Path.String(), Pointer: w.Path.Pointer(), Message: w.Message}
		if of != nil && written.Path != "" {
			written.Position = jsonPosition(of.Locate(w.Path))
		}
		out = append(out, written)
	}
	return out
}
