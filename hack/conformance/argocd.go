package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"

	"github.com/livediff/livediff/hack/internal/testserver"
)

// The workflow argocd plays whole Applications, since a sync's options, hooks and pruning
// reach across objects. So it has its own histories, and its own part of the report.
const (
	argoWorkflow         = "argocd"
	applicationsPerRound = 24
	// engineRelease is the release of Argo CD whose engine hack/bench pins.
	engineRelease = "v3.2.2"
)

// argoKinds are what Applications are made of. Argo CD treats RBAC apart, and a replace
// is hard on Jobs, claims and Services.
var argoKinds = regexp.MustCompile(`^(v1/(ConfigMap|Secret|Service|ServiceAccount|PersistentVolumeClaim)|apps/v1/(Deployment|StatefulSet|DaemonSet)|batch/v1/(Job|CronJob)|` +
	`rbac\.authorization\.k8s\.io/v1/.*|networking\.k8s\.io/v1/(Ingress|NetworkPolicy)|policy/v1/PodDisruptionBudget|autoscaling/v2/.*|.*/(Pipeline|Volume))$`)

var syncWorkflow = &workflow{name: argoWorkflow}

// argoSuite is the Applications of one run.
type argoSuite struct {
	*suite
	// makers grow and edit manifests. Their own cases are played by the other workflows.
	makers  []*player
	random  *rand.Rand
	program *argoProgram

	subjects           map[string]*subject
	syncs, failedSyncs int
	// Each sync is previewed twice: with the engine's release among the settings, and without.
	judges [2]argoJudge
	// kept and failed are the syncs for -save and -failures.
	kept, failed []exchange
}

func (s *suite) newArgoSuite() *argoSuite {
	return &argoSuite{
		suite: s, random: rand.New(rand.NewPCG(s.seed, 0)), subjects: map[string]*subject{},
		judges: [2]argoJudge{{suite: s, release: engineRelease, tally: newTally()}, {suite: s, tally: newTally()}},
	}
}

func (c config) playsArgoCD() bool { return c.replay == "" && c.workflows.MatchString(argoWorkflow) }

// playArgoCD returns nil if -kind leaves no kind for it.
func (s *suite) playArgoCD(ctx context.Context, rounds int) (_ *argoSuite, err error) {
	a := s.newArgoSuite()
	for _, p := range s.players {
		if !argoKinds.MatchString(p.id) {
			continue
		}
		maker, err := s.newPlayer(p.kind)
		if err != nil {
			return nil, err
		}
		maker.seeds, maker.serial, maker.random = p.seeds, p.serial, a.random
		a.makers = append(a.makers, maker)
	}
	if a.makers == nil {
		return nil, nil
	}
	if a.program, err = startArgoProgram(ctx, s.servers, s.argoCD); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, a.program.stop()) }()
	for number := range rounds * applicationsPerRound {
		app := a.newApplication(number)
		if err := app.play(ctx); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", app.name, app.told(), err)
		}
	}
	return a, nil
}

// withArgoCD adds the Applications to the report of the other workflows.
func (s *suite) withArgoCD(r *report) *report {
	a := s.applications
	if a == nil {
		return r
	}
	if len(s.chosenWorkflows()) == 0 {
		r = &report{passed: true}
	}
	for _, j := range a.judges {
		othersPassed := r.passed
		r.say("\nArgo CD, whose release is %s: %d kinds", cmp.Or(j.release, "not told"), len(a.subjects))
		for _, group := range groupByPlace(j.tally.failures) {
			r.say("\n%s", reproduction(group))
		}
		r.summarize([]*tally{&j.tally}, a.verbose)
		r.say("%d syncs, of which %d failed; livediff foresaw %d of those", a.syncs, a.failedSyncs, j.foreseenSyncs)
		r.passed = r.passed && othersPassed
	}
	return r
}

// syncRecord is one sync and what it did. Like an exchange, it holds nothing of livediff's.
type syncRecord struct {
	// Number counts the syncs of one Application.
	Number  int
	Request syncRequest
	Answer  syncAnswer
	// Objects holds those that the sync came to.
	Objects []exchange
}

// hear judges livediff by one sync.
func (a *argoSuite) hear(e exchange) error {
	for _, obj := range e.Sync.Objects {
		if a.subjects[obj.Kind] == nil {
			p, err := a.newPlayer(kind{id: obj.Kind})
			if err != nil {
				return err
			}
			a.subjects[obj.Kind] = p.subject
		}
	}
	if a.syncs++; e.Sync.Answer.failed() {
		a.failedSyncs++
	}
	for i := range a.judges {
		j := &a.judges[i]
		before := len(j.tally.failures)
		j.hear(e, a.subjects)
		for _, f := range j.tally.failures[before:] {
			e.Problem = f.name + ": " + f.detail
		}
	}
	if e.Problem != "" {
		a.failed = append(a.failed, e)
	}
	if a.saveFile != "" {
		a.kept = append(a.kept, e)
	}
	return nil
}

// argoProgram is hack/bench/argosync, which runs gitops-engine's sync.
type argoProgram struct {
	requests io.WriteCloser
	answers  *json.Decoder
	wait     func() error
}

func startArgoProgram(ctx context.Context, servers *testserver.Server, program string) (*argoProgram, error) {
	cmd := servers.Command(ctx, program)
	cmd.Stderr = os.Stderr
	requests, inErr := cmd.StdinPipe()
	answers, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("-argocd: %w", err)
	}
	return &argoProgram{requests, json.NewDecoder(answers), cmd.Wait}, nil
}

func (p *argoProgram) stop() error { return errors.Join(p.requests.Close(), p.wait()) }

// syncRequest and syncAnswer are the program's request and answer.
type syncRequest struct {
	Name, Namespace, TrackingMethod string
	SyncOptions                     []string
	Ignored                         map[string][][]string
	Manifests, Live                 []object
}

type syncAnswer struct {
	Phase, Message string
	Results        []syncResult
}

type syncResult struct {
	ResourceKey                struct{ Kind, Name string }
	Status, HookPhase, Message string
}

func (p *argoProgram) sync(request *syncRequest) (answer syncAnswer, err error) {
	for _, manifest := range request.Manifests {
		confine(manifest)
	}
	if _, err := p.requests.Write(append(encode(request), '\n')); err != nil {
		return answer, err
	}
	return answer, p.answers.Decode(&answer)
}

func (r syncResult) failed() bool { return r.Status == "SyncFailed" || r.HookPhase == "Error" }

func (a *syncAnswer) failed() bool { return a.Phase != "Succeeded" }

// about returns whether the sync came to a kind's object, and why it failed on it, or "".
// An Application has one object of a kind.
func (a *syncAnswer) about(kind string) (isReached bool, failure string) {
	results := slices.DeleteFunc(slices.Clone(a.Results), func(r syncResult) bool { return r.ResourceKey.Kind != kind })
	for _, result := range results {
		if result.failed() {
			return true, result.Message
		}
	}
	return len(results) > 0 || !a.failed(), ""
}
