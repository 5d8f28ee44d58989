package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/util/json"
)

// setting is what the judge needs of the server. It is the first line of a file
// of saved cases, and each further line is an exchange.
type setting struct {
	Version string `json:"version"`
	// FeatureGates are those that the server was started with.
	FeatureGates map[string]bool `json:"featureGates"`
	// CRDs are as the server stored them: an old one drops what it does not know.
	CRDs []object `json:"crds"`
	// OpenAPI holds the server's documents by address.
	OpenAPI map[string]object `json:"openAPI"`
}

func (s *suite) save() error {
	var all, failed []exchange
	for _, p := range s.players {
		all = append(all, p.tally.kept...)
	}
	for _, f := range s.failures() {
		e := f.exchange
		e.Problem = f.name + ": " + f.detail
		failed = append(failed, e)
	}
	if s.applications != nil {
		all, failed = append(all, s.applications.kept...), append(failed, s.applications.failed...)
	}
	return errors.Join(s.saveTo(s.saveFile, all), s.saveTo(s.failuresFile, failed), s.saveRecording())
}

func (s *suite) saveTo(name string, exchanges []exchange) error {
	if name == "" {
		return nil
	}
	return os.WriteFile(name, append(jsonLines([]setting{s.setting}), jsonLines(exchanges)...), 0o600)
}

// replay judges the cases of a saved file, with no server.
func replay(c config) (_ *suite, err error) {
	file, err := os.Open(c.replay)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<28)
	lines.Scan()
	s := &suite{config: c}
	if err := errors.Join(lines.Err(), json.Unmarshal(lines.Bytes(), &s.setting)); err != nil {
		return nil, fmt.Errorf("%s: %w", c.replay, err)
	}
	if s.data, err = loadData(); err != nil {
		return nil, err
	}
	if err := s.readSetting(); err != nil {
		return nil, err
	}
	players := map[string]*player{}
	for lines.Scan() {
		var e exchange
		if err := json.Unmarshal(lines.Bytes(), &e); err != nil || workflowNamed(e.Workflow) == nil && e.Sync == nil {
			return nil, errors.Join(fmt.Errorf("%s: a line is no saved case", c.replay), err)
		}
		if e.Sync != nil && c.workflows.MatchString(e.Workflow) {
			if s.applications == nil {
				s.applications = s.newArgoSuite()
			}
			if err := s.applications.hear(e); err != nil {
				return nil, err
			}
		}
		if e.Sync != nil || !c.kinds.MatchString(e.Kind) || !c.workflows.MatchString(e.Workflow) {
			continue
		}
		if players[e.Kind] == nil {
			if players[e.Kind], err = s.newPlayer(kind{id: e.Kind}); err != nil {
				return nil, err
			}
			s.players = append(s.players, players[e.Kind])
		}
		players[e.Kind].hear(e)
	}
	return s, lines.Err()
}

func jsonLines[T any](values []T) []byte {
	var text []byte
	for _, value := range values {
		text = append(append(text, encode(value)...), '\n')
	}
	return text
}
