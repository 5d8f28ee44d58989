package helmcli

import (
	"strings"
	"testing"
)

func TestHelmsComplaintHoldsNoSecret(t *testing.T) {
	args := []string{"upgrade", "--set=a=1,auth.password=hunter2x"}
	for text, kept := range map[string]string{
		`execution error at (shop/templates/db.yaml:3:4): hunter2x is too short`:  "is too short",
		`parse "postgres://shop:hunter2y@db/shop": invalid port`:                  "@db/shop",
		"yaml: line 3: cannot unmarshal !!str `hunter2z` into map[string]string":  "line 3",
		`Secret "db" is invalid: data[a]: Invalid value: "hunter2w": not allowed`: "data[a]",
		`another operation (install/upgrade/rollback) is in progress`:             "another operation (install/upgrade/rollback) is in progress",
	} {
		if got := withoutSecrets(text, args); strings.Contains(got, "hunter2") || !strings.Contains(got, kept) {
			t.Errorf("%s became %s, and must keep only %q", text, got, kept)
		}
	}
}
