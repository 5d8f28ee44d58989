package diff_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/livediff/livediff/diff"
)

func TestAResultReadsBackFromJSON(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		result := mustCompare(t, options, desired, live)
		var read *diff.Result
		must(0, json.Unmarshal([]byte(toJSON(result)), &read))
		expect(t, "the result", result, read)
		expect(t, "its changes", result.Changes, read.Changes)
		expect(t, "its refusals", result.Refusals(), read.Refusals())
		expect(t, "its stalls", result.Stalls(), read.Stalls())
		expect(t, "what is unchecked", result.Unchecked(), read.Unchecked())

		explained := fromJSON[[]*diff.Result](must(diff.NewReport(result).MarshalResults(true)))
		expect(t, "what was dismissed", dismissalsOf(result), dismissalsOf(explained[0]))
	})
}

func TestJSONKeepsTheError(t *testing.T) {
	result, err := diff.Compare(build(service, `spec: {ports: {port: 80}}`), nil)
	expect(t, "the error's text", err.Error(), fromJSON[diff.Result]([]byte(toJSON(*result))).Err.Error())
	if err := json.Unmarshal([]byte(`{"changes": "hunter2"}`), result); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("malformed JSON gives %v", err)
	}
}

func TestCmpComparesReports(t *testing.T) {
	validate := func(text string) *diff.Report {
		return newDiffer(diff.Options{}).Validate([]*object{build(secret, "{stringData: {a: hunter2hunter2}, "+text+"}")})
	}
	expect(t, "equal reports", validate("typo: 1"), validate("typo: 1"))
	if d := cmp.Diff(validate("typo: 1"), validate("other: 1")); d == "" || strings.Contains(d, "hunter2") {
		t.Errorf("reports with different refusals give %q", d)
	}
}

func FuzzUnmarshalResult(f *testing.F) {
	f.Add(`{"status": "OutOfSync", "changes": [{"op": "add", "path": ".a[b=1]", "pointer": "/a/0", "to": 1}], "error": "e"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var result, again diff.Result
		if json.Unmarshal([]byte(text), &result) != nil {
			return
		}
		if err := json.Unmarshal([]byte(toJSON(&result)), &again); err != nil || len(again.Changes) != len(result.Changes) {
			t.Errorf("%s reads back as %s, %v", toJSON(&result), toJSON(&again), err)
		}
	})
}
