package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFindingsAreWrittenAsSARIF(t *testing.T) {
	findings, err := lint("testdata/old.yaml", "testdata/new.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	if err := write(&text, findings); err != nil {
		t.Fatal(err)
	}
	var log struct {
		Runs []struct {
			Tool    struct{ Driver struct{ Name string } }
			Results []struct {
				RuleID, Level string
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal(text.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, result := range log.Runs[0].Results {
		at := result.Locations[0].PhysicalLocation
		got = append(got, fmt.Sprintf("%s:%02d %s %s %s", at.ArtifactLocation.URI, at.Region.StartLine, log.Runs[0].Tool.Driver.Name, result.Level, result.RuleID))
	}
	slices.Sort(got)
	want := []string{
		"testdata/new.yaml:05 shop-lint note redundant-default",
		"testdata/new.yaml:14 shop-lint error latest-image", // in a new list
		"testdata/new.yaml:17 shop-lint error latest-image", // in a new container
		"testdata/new.yaml:19 shop-lint error latest-image",
		"testdata/new.yaml:28 shop-lint note redundant-default",
		"testdata/new.yaml:36 shop-lint error latest-image", // in a new object
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}
