package report

import (
	"encoding/json"
	"io"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
)

// jsonVersion changes only if a key is removed or changes its meaning.
const jsonVersion = 1

// jsonReport has the results as package diff encodes and decodes them.
type jsonReport[Results any] struct {
	Version  int                  `json:"version"`
	Status   diff.Status          `json:"status"`
	Health   health.Status        `json:"health"`
	Results  Results              `json:"results"`
	Warnings []jsonWarning        `json:"warnings,omitempty"`
	Errors   []outline.InputError `json:"errors,omitempty"`
	Tool     string               `json:"tool,omitempty"`
	Findings []jsonFinding        `json:"findings,omitempty"`
}

// jsonWarning is one about no object.
type jsonWarning struct {
	Code    diff.WarningCode `json:"code"`
	Path    string           `json:"path,omitempty"`
	Pointer string           `json:"pointer,omitempty"`
	Message string           `json:"message"`
}

type jsonFinding struct {
	Rule     string        `json:"rule"`
	Level    Level         `json:"level"`
	Message  string        `json:"message"`
	Object   diff.Key      `json:"object,omitzero"`
	Path     string        `json:"path,omitempty"`
	Pointer  string        `json:"pointer,omitempty"`
	Position diff.Position `json:"position,omitzero"`
}

func writeJSON(w io.Writer, r *diff.Report, opts Options) error {
	results, err := r.MarshalResults(opts.Explain)
	if err != nil {
		return err
	}
	out := jsonReport[json.RawMessage]{Version: jsonVersion, Status: r.Status, Health: r.Health, Results: results}
	for _, w := range r.Warnings {
		out.Warnings = append(out.Warnings, jsonWarning{w.Code, w.Path.String(), w.Path.Pointer(), w.Message})
	}
	out.Errors = inputErrors(opts.InputErrors)
	if opts.Tool != outline.OwnName {
		out.Tool = opts.Tool
	}
	for _, f := range opts.Findings {
		out.Findings = append(out.Findings, jsonFinding{f.Rule, f.Level, f.Message, f.Object, f.Path.String(), f.Path.Pointer(), f.Position})
	}
	return display.JSON(w, out)
}
