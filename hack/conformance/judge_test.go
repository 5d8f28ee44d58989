package main

import (
	"errors"
	"regexp"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/livediff/livediff/diff"
)

// scene is a trial and livediff's answer, each object given as its spec.
type scene struct {
	reason                          string
	desired, live, server, livediff string
	workflow                        string
	minor                           int
	// spoil changes a prediction whose status follows from its object.
	spoil func(*prediction)
	want  outcome
}

func (s scene) play(t *testing.T) (*trial, prediction) {
	t.Helper()
	root := newShapes(nil).inline("Service", parse(t, `properties: {spec: {properties: {
		type: {type: string}, healthCheckNodePort: {type: integer}, size: {x-kubernetes-int-or-string: true, pattern: quantity},
		preview: {type: string, description: Needs a feature gate.},
		egress: {type: array, items: {type: string}, description: This field is beta-level in 1.8.}}}}`))
	service := func(spec string) object { return parse(t, "kind: Service, metadata: {name: web}, spec: {"+spec+"}") }
	c := &trial{
		exchange: exchange{Desired: service(s.desired), Live: service(s.live), Stored: service(s.server)},
		subject:  &subject{root: root, minor: 34}, workflow: workflowNamed(clientSideWorkflow),
	}
	if s.workflow != "" {
		c.workflow = workflowNamed(s.workflow)
	}
	if s.minor != 0 {
		c.minor = s.minor
	}
	ours := service(s.livediff)
	p := prediction{status: diff.OutOfSync, predicted: ours, patched: ours, applied: ours}
	if s.livediff == s.live {
		p.status = diff.InSync
	}
	if s.spoil != nil {
		s.spoil(&p)
	}
	return c, p
}

func TestCausesExplainOnlyWhatTheyName(t *testing.T) {
	const port, otherPort = "healthCheckNodePort: 31000", "healthCheckNodePort: 32000"
	inSync := func(p *prediction) { p.status = diff.InSync }
	skipping := func(at ...any) func(*prediction) {
		return func(p *prediction) {
			p.skipped, p.applied = []path{at}, clone(p.applied)
			set(p.applied, path{"spec", "type"}, "a")
		}
	}
	for _, s := range []scene{
		{reason: "nothing differs", want: agreedInSync},
		{reason: "the same change", desired: "type: a", server: "type: a", livediff: "type: a", want: agreedDrift},

		{reason: "a new port cannot be known", server: port, want: newlyAllocated},
		{reason: "a new port may not be guessed", server: port, livediff: otherPort, want: wrongObject},
		{reason: "a port that live has must be kept", live: port, server: port, want: falseDrift},
		{reason: "a port that the manifest names must be set", desired: port, server: port, want: missedDrift},
		{reason: "a new port excuses no status", server: "type: a, " + port, livediff: "type: a", spoil: inSync, want: missedDrift},

		{reason: "a gated field may vanish", desired: "preview: a", livediff: "preview: a", want: droppedByGate},
		{reason: "a gated field may not be invented", livediff: "preview: a", want: falseDrift},
		{reason: "an undeclared field may not be invented", livediff: "invented: a", want: falseDrift},
		{reason: "a gated field that is stored must be right", desired: "preview: b", server: "preview: b", livediff: "preview: a", want: wrongObject},
		{reason: "a gated field excuses no other", desired: "preview: a, type: a", server: "type: a", livediff: "preview: a, type: b", want: wrongObject},
		{reason: "a field that was once beta must be pruned", live: "egress: [a]", livediff: "egress: [a]", want: missedDrift},
		{reason: "a field that live has is behind no gate", desired: "egress: [b]", live: "egress: [a]", livediff: "egress: [b]", want: wrongObject},

		{reason: "one amount has many spellings", live: "size: 1Gi", server: "size: 1024Mi", livediff: "size: 1Gi", want: respelled},
		{reason: "a spelling is no drift", live: "size: 1Gi", server: "size: 1Gi", livediff: "size: 1024Mi", want: falseDrift},
		{reason: "another amount is a fault", live: "size: 1Gi", server: "size: 1000Mi", livediff: "size: 1Gi", want: missedDrift},

		{reason: "Helm 3 may leave drift", workflow: "helm3", live: "type: a", server: "type: a", livediff: "type: b", spoil: skipping("spec", "type"), want: skippedByDeployer},
		{reason: "only where livediff warns", workflow: "helm3", live: "type: a", server: "type: a", livediff: "type: b", spoil: skipping("spec", "size"), want: falseDrift},
		{reason: "Helm 4 leaves none", workflow: "helm4", live: "type: a", server: "type: a", livediff: "type: b", spoil: skipping("spec", "type"), want: falseDrift},

		{reason: "an order is 1.34's", workflow: serverSideWorkflow, server: "egress: [a, b]", livediff: "egress: [b, a]", want: wrongObject},
		{reason: "but not 1.24's", workflow: serverSideWorkflow, minor: 24, server: "egress: [a, b]", livediff: "egress: [b, a]", want: changes[0].cause()},
		{reason: "whose items must be right", workflow: serverSideWorkflow, minor: 24, server: "egress: [a, b]", livediff: "egress: [b, c]", want: wrongObject},

		{reason: "Patch must agree", spoil: func(p *prediction) { p.patched = object{} }, want: wrongPatch},
		{reason: "Apply must agree", spoil: func(p *prediction) { p.applied = object{} }, want: wrongApply},
		{reason: "what the server accepts needs no replace", spoil: func(p *prediction) { p.immutable = []path{{"spec"}} }, want: falseImmutable},
	} {
		c, p := s.play(t)
		v := c.judge(p)
		if v[0].outcome != s.want {
			t.Errorf("%s: the outcome is %q, want %q (%s)", s.reason, v[0].name, s.want.name, v[0].detail)
		}
		for n := range 3 * len(plants) {
			if _, tried := c.tryJudge(p, v, n); tried[0].outcome == judgeFooled {
				t.Errorf("%s: %s", s.reason, tried[0].detail)
			}
		}
	}
}

func TestOnlyAnOldStatefulSetsUnnamedItemsAreExcused(t *testing.T) {
	for _, test := range []struct {
		volumes, list string
		minor         int
		want          bool
	}{
		{"{name: a}, {name: a}", "volumes", 29, true},
		{"{name: a}, {}", "volumes", 29, true},
		{"{name: a}, {name: b}", "volumes", 29, false},
		{"{name: a}, {name: a}", "containers", 29, false},
		{"{name: a}, {name: a}", "volumes", 34, false},
	} {
		set := parse(t, "kind: StatefulSet, spec: {template: {spec: {volumes: ["+test.volumes+"]}}}")
		c := &trial{exchange: exchange{Desired: set, Live: set}, subject: &subject{minor: test.minor}, workflow: workflowNamed(clientSideWorkflow)}
		if _, got := c.changedSince(difference{at: path{"spec", "template", "spec", test.list}}, set); got != test.want {
			t.Errorf("on 1.%d, with the volumes %s, a difference in %s is excused: %t", test.minor, test.volumes, test.list, got)
		}
	}
}

func TestEachPlantedFaultIsFound(t *testing.T) {
	c, p := scene{live: "type: a, egress: [a]", server: "type: a", livediff: "type: a"}.play(t)
	if v := c.judge(p); v[0].outcome != agreedDrift {
		t.Fatalf("the case must pass before a fault is planted, got %+v", v)
	}
	for _, plant := range plants {
		spoiled := p
		if !plant.spoil(c, &spoiled, 2) || c.judge(spoiled).class() != disagreed {
			t.Errorf("%s must be planted, and found", plant.name)
		}
	}
	if v := c.judge(p); v[0].outcome != agreedDrift {
		t.Errorf("planting must leave the prediction as it was, got %+v", v)
	}
}

func TestRefusalsAreJudgedByTheirCauses(t *testing.T) {
	var (
		invalid   = metav1.StatusCause{Field: "spec.ports[0].port", Message: "Invalid value: 0"}
		allocated = metav1.StatusCause{Field: "spec.clusterIP", Message: "Invalid value: already allocated"}
		immutable = metav1.StatusCause{Field: "spec.type", Message: "Invalid value: field is immutable"}
		conflict  = metav1.StatusCause{Field: ".spec.type", Message: `conflict with "operator" using v1`}
	)
	refusing := func(message string, at ...any) prediction { return prediction{refusals: []foreseen{{at, message}}} }
	replacing, panicking := refusing("immutable", "spec", "type"), refusing("too low", "spec", "ports")
	replacing.immutable, panicking.err = []path{{"spec", "type"}}, errors.New("web: panic: index out of range")
	for _, test := range []struct {
		reason   string
		server   []metav1.StatusCause
		livediff prediction
		want     outcome
	}{
		{"both refuse", []metav1.StatusCause{invalid}, refusing("too low", "spec", "ports", 0, "port"), agreedInvalid},
		{"at different places", []metav1.StatusCause{invalid}, refusing("too long", "metadata", "name"), refusedElsewhere},
		{"only the server refuses", []metav1.StatusCause{invalid}, prediction{status: diff.OutOfSync}, missedRefusal},
		{"an error is no refusal", []metav1.StatusCause{invalid}, prediction{err: errors.New("bad")}, failed},
		{"nor is a panic", []metav1.StatusCause{invalid}, panicking, panicked},
		{"a listed cause goes unchecked", []metav1.StatusCause{allocated}, prediction{}, cause(1, "unchecked: an allocator")},
		{"and excuses no other", []metav1.StatusCause{allocated, invalid}, prediction{}, missedRefusal},
		{"an immutable field is flagged", []metav1.StatusCause{immutable}, replacing, agreedImmutable},
		{"or is not", []metav1.StatusCause{immutable}, prediction{}, missedImmutable},
		{"a conflict names its manager", []metav1.StatusCause{conflict}, refusing("operator holds it", "spec", "type"), agreedConflict},
		{"and no other", []metav1.StatusCause{conflict}, refusing("helm holds it", "spec", "type"), missedConflict},
		{"and its field", []metav1.StatusCause{conflict}, refusing("operator holds it", "metadata", "labels"), missedConflict},
	} {
		c, _ := scene{}.play(t)
		c.Stored, c.Refusal = nil, test.server
		c.unchecked = []unchecked{{Name: "an allocator", Ceiling: 1, Match: []*regexp.Regexp{regexp.MustCompile("already allocated")}}}
		if got := c.judge(test.livediff)[0]; got.outcome != test.want {
			t.Errorf("%s: the outcome is %q, want %q", test.reason, got.name, test.want.name)
		}
	}
}

func TestOnlyAClassExcusesAPriority(t *testing.T) {
	for spec, want := range map[string]bool{"priorityClassName: a": true, "": false, "priorityClassName: a, priority: 1": false} {
		c := &trial{exchange: exchange{Kind: "v1/Pod", Desired: parse(t, "spec: {"+spec+"}")}}
		if got := c.fromPriorityClass(difference{at: path{"spec", "priority"}, from: int64(1)}); got != want {
			t.Errorf("%q: excused is %v", spec, got)
		}
	}
}

func TestOnlyAnImpossibleNodePortIsExcused(t *testing.T) {
	for spec, want := range map[string]bool{
		"type: NodePort, ports: [{nodePort: -1}]": true, "type: NodePort, ports: [{nodePort: 1}]": false, "type: ExternalName, ports: [{nodePort: -1}]": false,
	} {
		c := &trial{exchange: exchange{Stored: parse(t, "spec: {"+spec+"}")}}
		if got := c.refusesOnlyNodePorts([]foreseen{{at: path{"spec", "ports", 0, "nodePort"}}}); got != want {
			t.Errorf("%q: excused is %v", spec, got)
		}
	}
}
