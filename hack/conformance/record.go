package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// line is a case of the recording that the root module's tests replay.
type line struct {
	ID      string   `json:"id"`
	Story   string   `json:"story"`
	Want    string   `json:"want"`
	Refusal string   `json:"refusal,omitempty"`
	Patch   []object `json:"patch"`
	Desired object   `json:"desired"`
	Live    object   `json:"live"`
}

// recordable holds for an update whose answer can be known offline, and whose
// mode the live object shows.
func (c *trial) recordable(v verdict) bool {
	applied := slices.ContainsFunc(get[[]any](c.Live, "metadata", "managedFields"), func(entry any) bool {
		return get[string](entry, "manager") == deployer && get[string](entry, "operation") == "Apply"
	})
	return c.Live != nil && v.class() != explained && (c.Refusal == nil || v[0].outcome == agreedImmutable) &&
		slices.Contains([]string{clientSideWorkflow, serverSideWorkflow, createdWorkflow}, c.Workflow) && applied == c.workflow.has(serverSide)
}

func (c *trial) line() line {
	l := line{ID: c.ID, Story: c.Story, Want: "synced", Patch: []object{}, Desired: c.Desired, Live: c.Live}
	if c.Refusal != nil {
		l.Want, l.Refusal, l.Patch = "immutable", abridge(c.text(c.Refusal[0]), 200), nil
		return l
	}
	before, after := c.content(c.Live), c.content(c.Stored)
	// The patch must apply to the live object, whose annotations hold more than content's.
	if get[object](c.Live, "metadata", "annotations") != nil {
		for _, side := range []object{before, after} {
			if get[object](side, "metadata", "annotations") == nil {
				set(side, path{"metadata", "annotations"}, object{})
			}
		}
	}
	for _, d := range differences(nil, before, after) {
		op := object{"op": "replace", "path": d.at.String(), "value": d.to}
		if _, had := lookup(before, d.at...); !had {
			op["op"] = "add"
		} else if _, has := lookup(after, d.at...); !has {
			op = object{"op": "remove", "path": d.at.String()}
		}
		l.Want, l.Patch = "drift", append(l.Patch, op)
	}
	return l
}

// saveRecording spreads its picks evenly over each kind's cases.
func (s *suite) saveRecording() error {
	if s.record == "" {
		return nil
	}
	var lines []line
	for _, p := range s.players {
		all := p.tally.recordable
		n := min(len(all), 6+len(all)/20, 30)
		for i := range n {
			lines = append(lines, all[i*len(all)/n].line())
		}
	}
	return errors.Join(
		writeCompressed(filepath.Join(s.record, "recorded.jsonl.gz"), jsonLines(lines)),
		writeCompressed(filepath.Join(s.record, "recorded-crds.jsonl.gz"), jsonLines(s.CRDs)))
}

func writeCompressed(name string, text []byte) error {
	var compressed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
	if err != nil {
		return err
	}
	_, err = writer.Write(text)
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	return os.WriteFile(name, compressed.Bytes(), 0o600)
}
