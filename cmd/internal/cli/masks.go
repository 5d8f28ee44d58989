package cli

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

// masksAmong returns what to hide in output that is made without a diff.Result.
func masksAmong(objects []*unstructured.Unstructured, from []normalize.Rule, schemas *schema.Set, showSecrets bool) (*mask.Set, error) {
	compiled, err := rules.Compile(from)
	if err != nil || showSecrets {
		return nil, err
	}
	return mask.NewSet(compiled, (*catalog.Set)(schemas)).AmongObjects(objects), nil
}

// passwordSchemas reads those CRDs among the objects that have a field with the format password.
func (c Console) passwordSchemas(objects []*unstructured.Unstructured) *schema.Set {
	schemas := schema.Builtin()
	for _, crd := range crdsAmong(objects) {
		if len(catalog.PasswordsOf(crd.Object).Paths) == 0 {
			continue
		}
		if extended, err := schemas.WithCRDs(crd); err != nil {
			c.say("warning", "a CRD's passwords are not masked: "+err.Error())
		} else {
			schemas = extended
		}
	}
	return schemas
}

// conceal masks a verdict on v, or a remark about it.
func (r *healthReport) conceal(v *verdict, reason, message string) (shownReason, shownMessage string) {
	return mask.OwnedVerdict(v, func(v *verdict) (*mask.Secrets, *verdict) {
		if v == nil {
			return r.masks.ForObject(&unstructured.Unstructured{}), nil
		}
		return v.secrets, r.of[v.Owner]
	}, reason, message)
}

// concealed masks a cause, or any other line of the tree.
func (r *healthReport) concealed(c health.Cause) health.Cause {
	c.Reason, c.Message = r.conceal(r.byKey[causeKey(c)], c.Reason, c.Message)
	return c
}

func (r *healthReport) causesOf(v *verdict) []health.Cause {
	causes := v.Causes()
	for i, c := range causes {
		causes[i] = r.concealed(c)
	}
	return causes
}

// concealResult masks v's own verdict, which under --strict may be a cause's.
func (r *healthReport) concealResult(v *verdict) {
	result := &v.result
	result.Reason, result.Message = r.conceal(v, result.Reason, result.Message)
	if result.Basis != health.BasisCause {
		return
	}
	for _, c := range v.Causes() {
		if c.Status == result.Status {
			result.Reason, result.Message = r.conceal(r.byKey[causeKey(c)], result.Reason, result.Message)
		}
	}
}

func causeKey(c health.Cause) diff.Key {
	return diff.Key{Group: c.Group, Kind: c.Kind, Namespace: c.Namespace, Name: c.Name}
}
