package diff_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
)

func ExampleResult_Fails() {
	result, err := diff.Compare(fromYAML(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 70000}]}}`), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Fails(diff.FailOnRefused|diff.FailOnStall), result.Fails(diff.FailOnDelete))
	// Output: true false
}

func TestEachFindingFailsAlone(t *testing.T) {
	for want, result := range map[diff.FailOn]*diff.Result{
		0:                                     {Status: diff.InSync},
		diff.FailOnDrift:                      {Status: diff.Missing},
		diff.FailOnRefused:                    decode[*diff.Result](`{status: InSync, refusals: [{}]}`),
		diff.FailOnStall:                      decode[*diff.Result](`{status: InSync, stalls: [{}]}`),
		diff.FailOnDrift | diff.FailOnReplace: {Status: diff.OutOfSync, Changes: []diff.Change{{Immutable: true}}},
		diff.FailOnDrift | diff.FailOnDelete:  {Status: diff.Extraneous},
		diff.FailOnDrift | diff.FailOnRestart: {Status: diff.OutOfSync, Changes: []diff.Change{{RestartsPods: true}}},
		diff.FailOnDegraded:                   {Status: diff.InSync, Health: health.Result{Status: health.Degraded}},
		diff.FailOnAll:                        {Status: diff.Unknown},
	} {
		var got diff.FailOn
		for _, name := range diff.FailOnAll.Names() {
			on, err := diff.ParseFailOn(name)
			if err != nil {
				t.Fatal(err)
			}
			if diff.NewReport(result).Fails(on) {
				got |= on
			}
		}
		if got != want {
			t.Errorf("%+v fails on %q, want %q", result, got, want)
		}
	}
}

func TestParseFailOn(t *testing.T) {
	if on, err := diff.ParseFailOn("Stall, drift,refused"); err != nil || on != diff.DefaultFailOn || on.String() != "drift,refused,stall" {
		t.Errorf("got %q, %v", on, err)
	}
	for _, bad := range []string{"", "drift,", "drfit"} {
		if _, err := diff.ParseFailOn(bad); err == nil {
			t.Errorf("%q: no error", bad)
		}
	}
}
