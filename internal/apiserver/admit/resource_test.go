package admit_test

import (
	"testing"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/tree"
)

func TestMayMatch(t *testing.T) {
	rules := func(resources any) []any { return []any{tree.Map{"resources": resources}} }
	policy := func(resources any) tree.Map {
		return tree.Map{"spec": tree.Map{"matchConstraints": tree.Map{"resourceRules": rules(resources)}}}
	}
	for _, c := range []struct {
		reason string
		config tree.Map
		want   bool
	}{
		{"it is named", policy([]any{"pods", "replicasets"}), true},
		{"a wildcard", policy([]any{"*/*"}), true},
		{"another resource", policy([]any{"pods"}), false},
		{"a list built by hand cannot be read", policy([]string{"pods"}), true},
		{"a webhook names it", tree.Map{"webhooks": []any{tree.Map{"rules": rules([]any{"replicasets/*"})}}}, true},
		{"a webhook for another", tree.Map{"webhooks": []any{tree.Map{"rules": rules([]any{"pods"})}}}, false},
		{"a binding", tree.Map{"kind": "ValidatingAdmissionPolicyBinding"}, false},
		{"no object", nil, false},
	} {
		if got := admit.MayMatch(c.config, "replicasets"); got != c.want {
			t.Errorf("%s: got %v", c.reason, got)
		}
	}
}
