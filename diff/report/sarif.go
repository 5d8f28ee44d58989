package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/internal/display"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	projectURL  = "https://github.com/livediff/livediff"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name           string      `json:"name"`
	InformationURI string      `json:"informationUri,omitempty"`
	Rules          []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string       `json:"id"`
	ShortDescription sarifMessage `json:"shortDescription"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
}

type sarifNotification struct {
	Level   outline.Level `json:"level"`
	Message sarifMessage  `json:"message"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	RuleIndex int             `json:"ruleIndex"`
	Level     outline.Level   `json:"level"`
	Message   sarifMessage    `json:"message"`
	Locations []sarifLocation `json:"locations"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifLocation struct {
	Physical sarifPhysical  `json:"physicalLocation,omitzero"`
	Logical  []sarifLogical `json:"logicalLocations,omitempty"`
}

type sarifPhysical struct {
	Artifact struct {
		URI string `json:"uri"`
	} `json:"artifactLocation"`
	Region struct {
		StartLine int `json:"startLine"`
	} `json:"region,omitzero"`
}

type sarifLogical struct {
	FullyQualifiedName string `json:"fullyQualifiedName"`
}

func writeSARIF(w io.Writer, doc *outline.Outline) error {
	run := sarifRun{Results: []sarifResult{}}
	rules := []sarifRule{}
	// An object that could not be compared is a result of a run that worked.
	invocation := sarifInvocation{ExecutionSuccessful: len(doc.InputErrors) == 0}
	// Code scanning tracks each place, so changes are not shared.
	for _, f := range doc.Annotations(doc.Ranked()) {
		message := sarifText(f.Message)
		if f.Object == "" && !outline.IsFile(f.Position) { // code scanning refuses a result with no location
			invocation.Notifications = append(invocation.Notifications, sarifNotification{f.Kind.Level, message})
			continue
		}
		index := slices.IndexFunc(rules, func(r sarifRule) bool { return r.ID == f.Kind.ID })
		if index < 0 {
			index, rules = len(rules), append(rules, sarifRule{f.Kind.ID, sarifText(f.Kind.Description)})
		}
		run.Results = append(run.Results, sarifResult{f.Kind.ID, index, f.Kind.Level, message, []sarifLocation{sarifLocationOf(f)}})
	}
	if run.Tool.Driver = (sarifDriver{Name: doc.Tool, Rules: rules}); doc.Tool == outline.OwnName {
		run.Tool.Driver.InformationURI = projectURL
	}
	run.Invocations = []sarifInvocation{invocation}
	return display.JSON(w, sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
}

// sarifText escapes what a viewer would read as a placeholder or a link.
func sarifText(text string) sarifMessage {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifMessage{text}
}

func sarifLocationOf(f outline.Annotation) sarifLocation {
	var location sarifLocation
	if outline.IsFile(f.Position) {
		location.Physical.Artifact.URI = fileURI(f.Position.File)
		location.Physical.Region.StartLine = f.Position.Line
	}
	if f.Object != "" {
		location.Logical = []sarifLogical{{strings.TrimSpace(f.Object + " " + f.Path)}}
	}
	return location
}

func fileURI(file string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
