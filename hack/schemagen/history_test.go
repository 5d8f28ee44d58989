package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

func historyOf(t *testing.T, first int, specs ...string) (h history) {
	t.Helper()
	for i, text := range specs {
		spec := new(openAPI)
		if err := json.Unmarshal([]byte(text), spec); err != nil {
			t.Fatal(err)
		}
		h = append(h, published{minor: first + i, openAPI: spec})
	}
	return h
}

func TestReleasesAreConsecutive(t *testing.T) {
	all := allReleases()
	for i, r := range all {
		if r.minor() != all[0].minor()+i {
			t.Fatalf("%s is not the release after %s", r, all[i-1])
		}
	}
}

func TestServedLeavesOutSubresources(t *testing.T) {
	const spec = `{"paths": {
		"/apis/a/v1/things": {"post": {"x-kubernetes-group-version-kind": {"group": "a", "version": "v1", "kind": "Thing"}}},
		"/apis/a/v1/things/{name}/scale": {"get": {"x-kubernetes-group-version-kind": {"group": "a", "version": "v1", "kind": "Scale"}}}}}`
	got := strings.TrimPrefix(string(historyOf(t, 20, `{}`, spec, spec, `{}`).served()), header)
	if want := "a/v1\tThing\t21\t22\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFirstWorkloadAPIsEndWhereTheyWereSwitchedOff(t *testing.T) {
	const spec = `{"paths": {"/d": {"post": {"x-kubernetes-group-version-kind": {"group": "apps", "version": "v1beta1", "kind": "Deployment"}}}}}`
	got := strings.TrimPrefix(string(historyOf(t, 15, spec, spec, spec, `{}`).served()), header)
	if want := "apps/v1beta1\tDeployment\t15\t15\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFieldsAreDatedWithinTheirType(t *testing.T) {
	h := historyOf(t, 30, `{}`,
		`{"definitions": {"T": {"required": ["kept", "dropped"], "properties": {"kept": {}, "dropped": {}}}}}`,
		`{"definitions": {"T": {"required": ["kept"], "properties": {"kept": {}, "added": {}}}}}`, `{}`)
	want := map[string]life{"kept": {}, "dropped": {until: 31}, "added": {since: 32}}
	if got := h.fieldLives("T"); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !h.requires("T", "kept") || h.requires("T", "dropped") {
		t.Error("a field is required only if every release says so")
	}
}

func TestLaterEnumValuesNameTheirRelease(t *testing.T) {
	got := withValues(withValues(withValues(nil, []string{"A"}, 34), []string{"A", "B"}, 35), []string{"B", "C"}, 36)
	if want := []string{"A", "B@35", "C@36"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
