package main

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"

	"github.com/livediff/livediff/hack/internal/testserver"
	"github.com/livediff/livediff/schema"
)

// suite is one run against one server, or against its saved answers.
type suite struct {
	config
	setting
	servers *testserver.Server
	minor   int
	data    *data
	schemas *schema.Set
	reader  *schemaReader
	players []*player
	// applications is nil unless the workflow argocd was played.
	applications *argoSuite
}

func newSuite(ctx context.Context, c config, servers *testserver.Server) (*suite, error) {
	client, err := discovery.NewDiscoveryClientForConfig(servers.Config)
	if err != nil {
		return nil, err
	}
	version, err := client.ServerVersion()
	if err != nil {
		return nil, err
	}
	s := &suite{config: c, servers: servers, setting: setting{Version: version.GitVersion, FeatureGates: servers.FeatureGates, OpenAPI: map[string]object{}}}
	if s.data, err = loadData(); err != nil {
		return nil, err
	}
	kinds, err := s.install(ctx, client)
	if err != nil {
		return nil, err
	}
	if err := s.readSetting(); err != nil {
		return nil, err
	}
	s.reader.fetch = func(address string) (object, error) { return fetchOpenAPI(ctx, client, address) }
	var failures []error
	for _, k := range kinds {
		if c.kinds.MatchString(k.id) {
			if err := s.addPlayer(ctx, k); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", k.id, err))
			}
		}
	}
	if len(s.players) == 0 && failures == nil {
		return nil, fmt.Errorf("no kind matches %q", c.kinds)
	}
	return s, errors.Join(failures...)
}

// install creates the fixtures and CRDs, and returns the kinds that are then served.
func (s *suite) install(ctx context.Context, client *discovery.DiscoveryClient) ([]kind, error) {
	k := newKubectl(client)
	builtin, err := storedKinds(s.servers, client, k)
	if err != nil {
		return nil, err
	}
	for _, fixture := range slices.Concat(s.data.fixtures, s.data.crds) {
		id := get[string](fixture, "apiVersion") + "/" + get[string](fixture, "kind")
		i := slices.IndexFunc(builtin, func(k kind) bool { return k.id == id })
		if i < 0 {
			return nil, fmt.Errorf("the server does not serve %s", id)
		}
		stored, err := builtin[i].create(ctx, get[object](fixture), write{manager: "suite"})
		if err != nil {
			return nil, fmt.Errorf("creating a fixture: %w", err)
		}
		if stored["kind"] == "CustomResourceDefinition" {
			stored["metadata"] = object{"name": nameOf(stored)}
			delete(stored, "status")
			s.CRDs = append(s.CRDs, stored)
		}
	}
	var kinds []kind
	var discoveryErr error
	err = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, time.Minute, false, func(context.Context) (bool, error) {
		kinds, discoveryErr = storedKinds(s.servers, client, k)
		return len(kinds) == len(builtin)+len(s.CRDs), nil
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("waiting for the CRDs to be served: %w", err), discoveryErr)
	}
	return kinds, nil
}

func (s *suite) readSetting() (err error) {
	if _, err := fmt.Sscanf(s.Version, "v1.%d", &s.minor); err != nil {
		return fmt.Errorf("the server's version: %w", err)
	}
	s.reader = &schemaReader{documents: s.OpenAPI, shapes: map[string]*shapes{}}
	var crds []*unstructured.Unstructured
	for _, crd := range s.CRDs {
		crds = append(crds, wrap(crd))
	}
	s.schemas, err = schema.Builtin().WithCRDs(crds...)
	return err
}

func (s *suite) newPlayer(k kind) (_ *player, err error) {
	about := &subject{minor: s.minor, gates: s.FeatureGates, unchecked: s.data.unchecked}
	gvk := k.gvk()
	i := slices.IndexFunc(s.CRDs, func(crd object) bool {
		return get[string](crd, "spec", "group") == gvk.Group && get[string](crd, "spec", "names", "kind") == gvk.Kind
	})
	if about.custom = i >= 0; about.custom {
		about.root, err = s.reader.custom(s.CRDs[i])
	} else {
		about.root, err = s.reader.builtin(gvk)
	}
	if err != nil {
		return nil, err
	}
	// Each kind has its own stream, so that -kind replays it as in the whole run.
	stream := fnv.New64a()
	_, _ = stream.Write([]byte(k.id)) // a hash never fails
	g := &generator{
		subject: about, random: rand.New(rand.NewPCG(s.seed, stream.Sum64())), hints: s.data.values, routes: routes(about.root),
		learned: map[*field][]any{}, tries: map[*field]int{}, reached: map[*field]bool{},
	}
	for _, route := range g.routes {
		f := route[len(route)-1]
		f.gated = f.gated || s.minor <= s.data.gated[f.owner+"."+f.name]
	}
	return &player{kind: k, generator: g, suite: s, serial: new(int), tally: newTally()}, nil
}

func (s *suite) addPlayer(ctx context.Context, k kind) error {
	p, err := s.newPlayer(k)
	if err != nil {
		return err
	}
	for _, other := range s.players {
		if other.lane() == k.lane() {
			p.serial = other.serial
		}
	}
	if err := p.chooseSeeds(ctx); err != nil {
		return err
	}
	s.players = append(s.players, p)
	return nil
}

// play returns the number of rounds that it played.
func (s *suite) play(ctx context.Context) (int, error) {
	lanes := map[string][]*player{}
	for _, p := range s.players {
		lanes[p.lane()] = append(lanes[p.lane()], p)
	}
	start := time.Now()
	for round := 1; ; round++ {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(s.workers)
		for _, lane := range sortedKeys(lanes) {
			group.Go(func() error {
				for _, p := range lanes[lane] {
					if err := p.playRound(ctx); err != nil {
						return fmt.Errorf("%s: %w", p.id, err)
					}
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return round, fmt.Errorf("%w\n%s", err, s.servers.LogTails())
		}
		if s.duration > 0 && time.Since(start) >= s.duration || s.duration == 0 && round == s.count {
			return round, nil
		}
	}
}
