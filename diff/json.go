package diff

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/livediff/livediff/health"
)

// MarshalJSON writes the result as a JSON report does, with its refusals, stalls and error.
// docs/reports.md has the keys. It is masked as the result is.
func (r Result) MarshalJSON() ([]byte, error) { return encode(jsonResultOf(&r, false)) }

// Equal reports whether two results have the same JSON. go-cmp calls it.
func (r *Result) Equal(other *Result) bool {
	if r == nil || other == nil || r == other {
		return r == other
	}
	own, err := r.MarshalJSON()
	theirs, otherErr := other.MarshalJSON()
	return err == nil && otherErr == nil && bytes.Equal(own, theirs)
}

// MarshalResults writes the results as a JSON array. Each is as by [Result.MarshalJSON],
// with its part in a rename and, if explain is set, with what was dismissed. Package report
// writes the whole report.
func (r *Report) MarshalResults(explain bool) ([]byte, error) {
	out, written := make([]jsonResult, len(r.Results)), make(map[*Result]*jsonResult, len(r.Results))
	for i, result := range r.Results {
		out[i], written[result] = jsonResultOf(result, explain), &out[i]
	}
	for _, rename := range r.Renames() {
		written[rename.To].RenamedFrom = &jsonRenamedFrom{rename.From.Key.Name, jsonChanges(rename.Changes)}
		written[rename.From].RenamedTo = &jsonRenamedTo{rename.To.Key.Name}
	}
	return encode(out)
}

// encode leaves the escaping of HTML to the caller's encoder.
func encode(v any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(text.Bytes()), err
}

type jsonResult struct {
	Key
	Status          Status           `json:"status"`
	Mode            Mode             `json:"mode,omitempty"`
	Deployer        Deployer         `json:"deployer,omitempty"`
	HookEvents      []string         `json:"hookEvents,omitempty"`
	Health          health.Result    `json:"health"`
	Causes          []health.Cause   `json:"causes,omitempty"`
	ResourceVersion string           `json:"resourceVersion,omitempty"`
	Position        Position         `json:"position,omitzero"`
	NeedsReplace    bool             `json:"needsReplace,omitempty"`
	Recreates       bool             `json:"recreates,omitempty"`
	Changes         []jsonChange     `json:"changes"`
	RenamedFrom     *jsonRenamedFrom `json:"renamedFrom,omitempty"`
	RenamedTo       *jsonRenamedTo   `json:"renamedTo,omitempty"`
	Refusals        []jsonRefusal    `json:"refusals,omitempty"`
	Stalls          []jsonStall      `json:"stalls,omitempty"`
	Contents        []Key            `json:"contents,omitempty"`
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
	jsonRefusal = jsonProblem[RefusalReason]
	jsonStall   = jsonProblem[StallReason]
)

type jsonProblem[Reason ~string] struct {
	Path     string   `json:"path"`
	Pointer  string   `json:"pointer"`
	Reason   Reason   `json:"reason"`
	Message  string   `json:"message"`
	Position Position `json:"position,omitzero"`
}

type jsonChange struct {
	Op      Op     `json:"op"`
	Path    string `json:"path"`
	Pointer string `json:"pointer"`
	// Pointers, so that a null value differs from none.
	From         *any     `json:"from,omitempty"`
	To           *any     `json:"to,omitempty"`
	Masked       bool     `json:"masked,omitempty"`
	Immutable    bool     `json:"immutable,omitempty"`
	RestartsPods bool     `json:"restartsPods,omitempty"`
	Manager      string   `json:"manager,omitempty"`
	Position     Position `json:"position,omitzero"`
}

type jsonDismissal struct {
	Path    string `json:"path"`
	Pointer string `json:"pointer"`
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	Desired any    `json:"desired,omitempty"`
	Live    any    `json:"live,omitempty"`
	Masked  bool   `json:"masked,omitempty"`
	Manager string `json:"manager,omitempty"`
	Rule    string `json:"rule,omitempty"`
}

type jsonWarning struct {
	Code     WarningCode `json:"code"`
	Path     string      `json:"path,omitempty"`
	Pointer  string      `json:"pointer,omitempty"`
	Message  string      `json:"message"`
	Position Position    `json:"position,omitzero"`
}

func jsonResultOf(result *Result, explain bool) jsonResult {
	out := jsonResult{
		Key:             result.Key,
		Status:          result.Status,
		Mode:            result.Mode,
		Deployer:        result.Deployer,
		HookEvents:      result.HookEvents,
		Health:          result.Health,
		ResourceVersion: result.ResourceVersion,
		Position:        result.Position,
		NeedsReplace:    result.NeedsReplace(),
		Recreates:       result.Recreates(),
		Changes:         jsonChanges(result.Changes),
		Contents:        result.Contents(),
		Causes:          result.Causes(),
		Unchecked:       jsonWarnings(result.Unchecked(), result),
		Warnings:        jsonWarnings(result.Warnings, result),
	}
	out.Health.Status = cmp.Or(out.Health.Status, health.None)
	out.Health.ResourceVersion = "" // the result has it
	for _, r := range result.Refusals() {
		out.Refusals = append(out.Refusals, jsonRefusal{r.Path.String(), r.Path.Pointer(), r.Reason, r.Message, r.Position})
	}
	for _, s := range result.Stalls() {
		out.Stalls = append(out.Stalls, jsonStall{s.Path.String(), s.Path.Pointer(), s.Reason, s.Message, s.Position})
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

func jsonChanges(changes []Change) []jsonChange {
	out := make([]jsonChange, len(changes))
	for i := range changes {
		out[i] = jsonChangeOf(&changes[i])
	}
	return out
}

func jsonChangeOf(c *Change) jsonChange {
	out := jsonChange{
		Op: c.Op, Path: c.Path.String(), Pointer: c.Path.Pointer(),
		Masked: c.Masked, Immutable: c.Immutable, RestartsPods: c.RestartsPods,
		Manager: c.Manager, Position: c.Position,
	}
	if c.Op != Add {
		out.From = &c.From
	}
	if c.Op != Remove {
		out.To = &c.To
	}
	return out
}

func jsonWarnings(warnings []Warning, of *Result) []jsonWarning {
	var out []jsonWarning
	for _, w := range warnings {
		written := jsonWarning{Code: w.Code, Path: w.Path.String(), Pointer: w.Path.Pointer(), Message: w.Message}
		if written.Path != "" {
			written.Position = of.Locate(w.Path)
		}
		out = append(out, written)
	}
	return out
}
