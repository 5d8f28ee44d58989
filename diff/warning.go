package diff

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// warnings collects one object's warnings. The steps of a comparison only add to it.
type warnings []Warning

func (w *warnings) add(code WarningCode, path paths.Path, message string) {
	*w = append(*w, Warning{Code: code, Path: pathOf(path), Message: message})
}

// addFindings warns of findings in content, except where a rule ignores the place.
func (w *warnings) addFindings(findings []canon.Finding, content tree.Map, config *compare.Config) {
	for _, finding := range findings {
		switch path, ignored := config.Name(finding.Path, content); {
		case ignored:
		case finding.Problem == canon.Undeclared:
			w.add(WarnUnknownField, path, finding.Cause.Error())
		case finding.Problem == canon.Pruned:
			w.add(WarnPruned, path, finding.Cause.Error())
		default:
			w.add(WarnInvalid, path, finding.Cause.Error()+"; the server would refuse it")
		}
	}
}

func (w *warnings) addNotes(notes []deployer.Note) {
	for _, note := range notes {
		w.add(WarningCode(note.Problem), note.Path, note.Message)
	}
}
