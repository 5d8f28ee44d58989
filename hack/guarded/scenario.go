package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/admission"
)

// outcome is how a deploy ends: it "works", or is "refused" or "stalled" for some reasons.
type outcome struct {
	end     string
	reasons []string
	detail  string
}

func (o outcome) String() string {
	return strings.TrimSpace(o.end + " " + strings.Join(o.reasons, ","))
}

// trial is one deploy.
type trial struct {
	step, story        string
	foreseen, observed outcome
}

// agrees lets livediff give more reasons than the server, which stops at the first.
func (t trial) agrees() bool {
	return t.foreseen.end == t.observed.end && (t.observed.end == "works" || sharesReason(t.foreseen, t.observed))
}

func sharesReason(a, b outcome) bool {
	return slices.ContainsFunc(a.reasons, func(reason string) bool { return slices.Contains(b.reasons, reason) })
}

// scenario is the history of one namespace.
type scenario struct {
	cluster   *cluster
	random    *rand.Rand
	namespace string
	story     []string
	guards    []*object
}

func (s *scenario) play(ctx context.Context) ([]trial, error) {
	if err := s.addGuards(ctx, namespaceWithGuards(s.random, s.namespace)); err != nil {
		return nil, err
	}
	w := newWorkload(s.random)
	install, err := s.deploy(ctx, "install", w)
	if err != nil || install.observed.end != "works" || !strings.HasSuffix(w.kind, "Set") && w.kind != "Deployment" {
		return []trial{install}, err
	}
	quota := pick(s.random, fmt.Sprint("pods: ", w.replicas), fmt.Sprint("pods: ", w.replicas+1),
		fmt.Sprintf("limits.cpu: %dm", 200*w.replicas+pick(s.random, 0, 200, 400)), fmt.Sprintf("requests.cpu: %dm", 200*w.replicas+pick(s.random, 0, 100, 300)),
		fmt.Sprintf("persistentvolumeclaims: %d", w.replicas))
	if err := s.addGuards(ctx, inNamespace(s.namespace, "v1", "ResourceQuota", "tight", "spec: {hard: {"+quota+"}}")); err != nil {
		return nil, err
	}
	update, err := s.deploy(ctx, "update", w.changed(s.random))
	return []trial{install, update}, err
}

// addGuards returns once the controllers have caught up with them.
func (s *scenario) addGuards(ctx context.Context, text string) error {
	guards, err := parse(text)
	s.story, s.guards = append(s.story, text), append(s.guards, guards...)
	for _, guard := range guards {
		_, applyErr := s.cluster.apply(ctx, guard)
		err = errors.Join(err, applyErr)
	}
	if err != nil {
		return err
	}
	return until(ctx, func() (bool, error) {
		accounts, err := s.cluster.list(ctx, "v1", "ServiceAccount", s.namespace)
		quotas, quotaErr := s.cluster.list(ctx, "v1", "ResourceQuota", s.namespace)
		return len(accounts) == 2 && !slices.ContainsFunc(quotas, isUncounted), errors.Join(err, quotaErr)
	})
}

func isUncounted(quota *object) bool {
	field := func(keys ...string) map[string]any {
		m, _, _ := unstructured.NestedMap(quota.Object, keys...)
		return m
	}
	return !reflect.DeepEqual(field("spec", "hard"), field("status", "hard")) || len(field("status", "used")) != len(field("spec", "hard"))
}

func (s *scenario) deploy(ctx context.Context, step string, w workload) (t trial, err error) {
	text := w.manifest(s.namespace)
	s.story = append(s.story, text)
	t = trial{step: step, story: strings.Join(s.story, "\n---\n")}
	desired, err := parse(text)
	if err != nil {
		return t, err
	}
	if t.foreseen, err = s.foresee(ctx, desired[0]); err != nil {
		return t, err
	}
	if _, refusal := s.cluster.apply(ctx, desired[0]); refusal != nil {
		t.observed = outcome{"refused", []string{reasonOf(refusal.Error())}, refusal.Error()}
		return t, nil
	}
	if w.kind == "CronJob" {
		if refusal := s.cluster.startRun(ctx, desired[0]); refusal != nil {
			t.observed = outcome{"stalled", []string{reasonOf(refusal.Error())}, refusal.Error()}
			return t, nil
		}
	}
	t.observed, err = s.observe(ctx, desired[0], t.foreseen)
	return t, err
}

func (s *scenario) foresee(ctx context.Context, desired *object) (outcome, error) {
	accounts, err := s.cluster.list(ctx, "v1", "ServiceAccount", s.namespace)
	dump := slices.Concat(s.cluster.shared, accounts)
	for _, like := range append(slices.Clip(s.guards), desired) {
		live, getErr := s.cluster.get(ctx, like)
		dump, err = append(dump, live), errors.Join(err, ignoreAbsence(getErr))
	}
	differ, newErr := diff.New(diff.Options{Mode: diff.ServerSide, KubeVersion: "1.34", Admission: admission.New()})
	if err := errors.Join(err, newErr); err != nil {
		return outcome{}, err
	}
	result := differ.CompareAll([]*object{desired}, diff.View{Objects: dump}).Results[0]
	o := outcome{end: "works"}
	for _, refusal := range result.Refusals() {
		o = outcome{"refused", append(o.reasons, string(refusal.Reason)), o.detail + refusal.Message + "; "}
	}
	for _, stall := range result.Stalls() {
		if stall.Reason != diff.StalledSkipped { // the main suite checks what an apply leaves
			o = outcome{"stalled", append(o.reasons, string(stall.Reason)), o.detail + stall.Message + "; "}
		}
	}
	return o, result.Err
}

// settling is how long a controller that has been refused may still get through. A rollout
// that a quota only slows has such refusals too.
const settling = 4 * time.Second

// observe waits for a rollout. What is foreseen only decides how long: a stall is taken for
// one once it has lasted, and anything else gets all our patience.
func (s *scenario) observe(ctx context.Context, desired *object, foreseen outcome) (o outcome, err error) {
	since := time.Now()
	err = until(ctx, func() (bool, error) {
		done, err := s.cluster.isRolledOut(ctx, desired)
		if done || err != nil {
			o = outcome{end: "works"}
			return true, err
		}
		messages, err := s.cluster.failures(ctx, s.namespace)
		o = outcome{end: "stalled"}
		for _, message := range messages {
			if reason := reasonOf(message); !slices.Contains(o.reasons, reason) {
				o.reasons, o.detail = append(o.reasons, reason), o.detail+message+"; "
			}
		}
		if !sharesReason(o, foreseen) {
			since = time.Now()
		}
		return time.Since(since) > settling, err
	})
	if wait.Interrupted(err) {
		err = ctx.Err()
	}
	return o, err
}
