package main

import (
	"testing"

	"github.com/livediff/livediff/diff"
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
		app := &application{argoSuite: &argoSuite{suite: &suite{schemas: schema.Builtin(), minor: 34}, way: &way{name: argoWay}, tally: newTally()}}
		request := &syncRequest{Name: "app", Namespace: namespace, TrackingMethod: "annotation", Live: []object{live}}
		if c.desired != nil {
			request.Manifests = []object{c.desired}
		}
		p := app.preview(request, false)
		if p.err != nil || p.report.Status != diff.OutOfSync {
			t.Fatalf("%s: got %+v", c.reason, p)
		}
		m := &member{history: &history{player: &player{kind: kind{id: "v1/ConfigMap"}, generator: &generator{subject: &subject{root: &shape{}, custom: true}}}}}
		app.hear(m, exchange{Desired: c.desired, Live: live, Stored: c.stored}, c.failure, p, false)
		if app.tally.outcomes[c.want] != 1 {
			t.Errorf("%s: got %v, want %q", c.reason, app.tally.outcomes, c.want.name)
		}
	}
}
