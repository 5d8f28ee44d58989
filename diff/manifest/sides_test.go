package manifest_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
)

func TestLiveSide(t *testing.T) {
	const unclear = manifest.Side(-1)
	stored := func(name, uid, version string) string {
		return named(name) + "  uid: " + uid + "\n  resourceVersion: '" + version + "'\n"
	}
	dump, plain := list(stored("a", "u", "1"), stored("b", "v", "2")), named("a")
	dated := plain + "  creationTimestamp: '2025-01-01T00:00:00Z'\n"
	mixed := list(stored("a", "u", "1"), stored("b", "v", "2"), named("c"))
	for _, c := range []struct {
		reason, first, second string
		want                  manifest.Side
	}{
		{"a dump and manifests", dump, plain, manifest.First},
		{"in the other order", plain, dump, manifest.Second},
		{"an empty answer", plain, list(), manifest.Second},
		{"two renders", plain, plain + "  creationTimestamp: null\n", manifest.Neither},
		{"two snapshots", stored("a", "u", "1"), stored("a", "u", "2") + "data: {a: b}\n", manifest.Both},
		{"managedFields show a dump that lost its uids", plain, plain + "  managedFields: [{manager: m}]\n", manifest.Second},
		{"kubectl prints a nameless manifest back", list(stored("a", "u", "1"), "apiVersion: v1\nkind: Pod\nmetadata: {generateName: a-}\n"), plain, manifest.First},
		{"a manifest may set a resourceVersion", dump, plain + "  resourceVersion: '1'\n", manifest.First},
		{"pasted objects are manifests beside a dump", mixed, dump, manifest.Second},
		{"but beside manifests, their majority proves nothing", plain, mixed, unclear},
		{"nor does their minority", list(stored("a", "u", "1"), named("b"), named("c")), plain, unclear},
		{"only a time is left", dated, plain, unclear},
		{"an export with an edit", dump, stored("a", "u", "1") + "data: {a: b}\n", unclear},
		{"an export with a copied object", plain, list(stored("a", "u", "1"), stored("b", "u", "1")), unclear},
		{"a half-cleaned export", plain, plain + "  uid: u\n", unclear},
	} {
		got, err := manifest.LiveSide(mustRead(t, c.first), mustRead(t, c.second))
		if errors.Is(err, manifest.ErrUnclearSides) {
			got = unclear
		}
		if got != c.want {
			t.Errorf("%s: got %v, %v; want %v", c.reason, got, err, c.want)
		}
	}
}

func TestValidateRefusesAnObjectGivenTwice(t *testing.T) {
	differ, err := diff.New(diff.Options{Namespace: "shop"})
	if err != nil {
		t.Fatal(err)
	}
	const other = "data: {a: b}\n"
	for second, conflicts := range map[string]bool{
		named("a"):         false,
		named("b") + other: false,
		named("a") + other: true,
		named("a") + "  namespace: shop\n" + other:                          true,
		named("a") + "  namespace: blog\n" + other:                          false,
		named("a") + "  annotations: {helm.sh/hook: pre-install}\n" + other: false,
	} {
		_, err := manifest.Validate(differ, mustRead(t, named("a")+"---\n"+second), nil)
		if conflicts != (err != nil) || conflicts && !strings.Contains(err.Error(), "is also at in:1") {
			t.Errorf("got %v for:\n%s", err, second)
		}
	}
}
