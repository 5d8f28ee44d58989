package difftest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Report fails the test unless got says the same as the JSON report in the
// golden file at path. What counts is the overall status and health, each
// object's status and health, and each change's operation, path, values and
// immutability. Messages, warnings, positions and any key that a later release
// adds do not.
//
// Values under a Secret are masked even if got shows them. Do not pass a report
// made with [diff.Options.ShowSecrets] if other kinds hold secrets too.
func Report(t testing.TB, path string, got *diff.Report) {
	t.Helper()
	var text bytes.Buffer
	if err := report.Write(&text, fitToKeep(got), report.Options{Format: report.JSON}); err != nil {
		t.Errorf("%s: cannot compare what the test produced: %v", path, err)
		return
	}
	check(t, path, reportJSON(text.Bytes()), true)
}

// fitToKeep returns a copy without secrets and without what changes from run to run.
func fitToKeep(r *diff.Report) *diff.Report {
	if r == nil || slices.Contains(r.Results, nil) {
		return r // report.Write refuses it
	}
	kept := *r
	kept.Results = make([]*diff.Result, len(r.Results))
	for i, original := range r.Results {
		// Refusals, causes and renames do not count, and may hold values. A result without objects has none.
		result := diff.Result{
			Key: original.Key, Status: original.Status, Mode: original.Mode, Deployer: original.Deployer, HookEvents: original.HookEvents,
			Changes: slices.Clone(original.Changes), Warnings: original.Warnings, Health: original.Health,
		}
		if original.Err != nil {
			result.Err = errors.New(original.Err.Error())
		}
		for j := range result.Changes {
			c := &result.Changes[j]
			c.Position = diff.Position{}
			if mayBeSecret(result.Key.Kind, c.Path.String()) {
				c.From, c.To, c.Masked = maskValue(c.From), maskValue(c.To), true
			}
		}
		kept.Results[i] = &result
	}
	return &kept
}

func mayBeSecret(kind, path string) bool {
	return object.IsSecretKind(kind) && path != ".type" && path != ".immutable" && !strings.HasPrefix(path, ".metadata.labels")
}

// maskValue keeps the keys of a map, and nothing else.
func maskValue(value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case tree.Map:
		return tree.MapValues(value, func(_ string, field any) any { return maskValue(field) })
	}
	return tree.Masked
}

// reportJSON is a report in diff/report's JSON format.
type reportJSON []byte

func (r reportJSON) encode() ([]byte, error) { return r, nil }

func (r reportJSON) differences(_ string, golden []byte) ([]string, error) {
	want, err := reportJSON(golden).facts()
	if err != nil {
		return nil, err
	}
	got, err := r.facts()
	if err != nil {
		return nil, err
	}
	surplus := map[fact]int{}
	for _, f := range want {
		surplus[f]++
	}
	for _, f := range got {
		surplus[f]--
	}
	unmasked := matchMasked(surplus)
	// Where a value is masked now, the file may have it in the clear.
	maskedAt := map[string]string{}
	for _, f := range got {
		if strings.Contains(f.says, tree.Masked) {
			maskedAt[f.about] = "another change"
		}
	}
	var found []string
	for f, n := range surplus {
		if n > 0 {
			found = append(found, f.about+": want "+cmp.Or(maskedAt[f.about], f.says))
		} else if n < 0 {
			found = append(found, f.about+": got "+f.says)
		}
	}
	if len(found) == 0 && unmasked {
		return nil, errHoldsCredential
	}
	slices.Sort(found)
	return found, nil
}

var maskInFact = regexp.MustCompile(`"?\*\*\*( \((before|after)\))?"?`)

// matchMasked cancels each fact of the file against one that says the same with parts
// masked, and reports whether there was any.
func matchMasked(surplus map[fact]int) (matched bool) {
	wanted := map[string][]fact{}
	for f, n := range surplus {
		if n > 0 {
			wanted[f.about] = append(wanted[f.about], f)
		}
	}
	for got := range surplus {
		parts := maskInFact.Split(got.says, -1)
		for _, want := range wanted[got.about] {
			if len(parts) > 1 && surplus[got] < 0 && surplus[want] > 0 && hasInOrder(want.says, parts) {
				surplus[got]++
				surplus[want]--
				matched = true
			}
		}
	}
	return matched
}

// hasInOrder reports whether a text is these parts with anything between them.
func hasInOrder(text string, parts []string) bool {
	text, ok := strings.CutPrefix(text, parts[0])
	for i := 1; ok && i < len(parts)-1; i++ {
		_, text, ok = strings.Cut(text, parts[i])
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}

// fact is one thing that a report says, about an object or a path in one.
type fact struct{ about, says string }

// facts reads only the keys that count. The list is closed: a key added to it
// would fail every golden file that was written before.
func (r reportJSON) facts() ([]fact, error) {
	var root tree.Map
	if json.Unmarshal(bytes.TrimPrefix(r, []byte("\ufeff")), &root) != nil || root["version"] != int64(1) {
		return nil, errors.New("the golden file is not a JSON report of version 1")
	}
	facts := []fact{{"the report", "status " + tree.GetString(root, "status")}, {"the report", "health " + tree.GetString(root, "health")}}
	for _, result := range tree.GetList(root, "results") {
		text := func(keys ...string) string { return display.Line(tree.GetString(result, keys...)) }
		key := diff.Key{Group: text("group"), Kind: text("kind"), Namespace: text("namespace"), Name: text("name")}
		facts = append(facts, fact{key.String(), "status " + text("status")}, fact{key.String(), "health " + text("health", "status")})
		for _, change := range tree.GetList(result, "changes") {
			f, err := changeFact(key, tree.GetMap(change))
			if err != nil {
				return nil, err
			}
			facts = append(facts, f)
		}
	}
	return facts, nil
}

func changeFact(key diff.Key, change tree.Map) (fact, error) {
	path := tree.GetString(change, "path")
	f := fact{fmt.Sprintf("%s: %s", key, display.Line(path)), tree.GetString(change, "op")}
	for _, side := range []string{"from", "to"} {
		value := change[side]
		if mayBeSecret(key.Kind, path) {
			// The CLI's reports show a Secret's harmless metadata.
			if !strings.HasPrefix(path, ".metadata") && !tree.Equal(value, maskValue(value)) {
				return f, fmt.Errorf("%s: %w", f.about, errHoldsSecret)
			}
			value = maskValue(value)
		}
		if value != nil {
			f.says += " " + side + " " + spell(value)
		}
	}
	if change["immutable"] == true {
		f.says += " (immutable)"
	}
	return f, nil
}
