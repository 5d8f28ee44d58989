package main

import (
	"errors"
	"testing"

	"github.com/livediff/livediff/schema"
)

func TestJudgeOfASync(t *testing.T) {
	configMap := func(uid, value string) object {
		metadata := object{"name": "c", "namespace": namespace}
		if uid != "" {
			metadata["uid"], metadata["annotations"] = uid, object{trackingIDKey: "app:/ConfigMap:shop/c"}
		}
		return object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": object{"a": value}}
	}
	manifest, live := configMap("", "new"), configMap("1", "old")
	for _, c := range []struct {
		reason          string
		desired, stored object
		failure         string
		want            outcome
	}{
		{"the change is made", manifest, configMap("1", "new"), "", agreedDrift},
		{"another is", manifest, configMap("1", "other"), "", wrongObject},
		{"none is", manifest, live, "", falseDrift},
		{"the object is made anew", manifest, configMap("2", "new"), "", missedRecreated},
		{"it is deleted", manifest, nil, "", missedDeletion},
		{"the sync fails", manifest, live, "denied", missedRefusal},
		{"it is pruned", nil, nil, "", agreedPruned},
		{"it is not", nil, live, "", falseDeletion},
	} {
		j := &argoJudge{suite: &suite{schemas: schema.Builtin(), minor: 34}, tally: newTally()}
		record := &syncRecord{Request: syncRequest{Name: "app", Namespace: namespace, TrackingMethod: "annotation", Live: []object{live}}, Answer: syncAnswer{Phase: "Succeeded"}}
		if c.desired != nil {
			record.Request.Manifests = []object{c.desired}
		}
		e := exchange{Kind: "v1/ConfigMap", Desired: c.desired, Live: live, Stored: c.stored}
		if c.failure != "" {
			e.Stored, e.Refusal = nil, causesOf(errors.New(c.failure))
		}
		record.Objects = []exchange{e}
		j.hear(exchange{Sync: record}, map[string]*subject{e.Kind: {root: &shape{}, custom: true}})
		if j.tally.outcomes[c.want] != 1 {
			t.Errorf("%s: got %v, want %q", c.reason, j.tally.outcomes, c.want.name)
		}
	}
}
