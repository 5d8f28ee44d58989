package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// check plays testdata/steps.txt, whose head has the format.
func (r *rig) check(ctx context.Context) error {
	text, err := files.ReadFile("testdata/steps.txt")
	if err != nil {
		return err
	}
	for part := range strings.SplitSeq(string(text), "\n====\n") {
		stories := strings.Split(part, "\n----\n")
		failures := make([]error, len(stories))
		var group errgroup.Group
		for i, story := range stories {
			group.Go(func() error { failures[i] = r.play(ctx, story); return nil })
		}
		if err := errors.Join(group.Wait(), errors.Join(failures...)); err != nil {
			return err
		}
	}
	return nil
}

// play goes on after a failed expectation, and stops after a wrong exit code of a deploy.
func (r *rig) play(ctx context.Context, story string) (failures error) {
	var command, stdout, output, earlier, shown string
	for line := range strings.Lines(story) {
		mark, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		isMet := true
		switch mark {
		case "", "#":
		case "+", "-":
			pattern, err := regexp.Compile(rest)
			isMet = err == nil && pattern.MatchString(output) == (mark == "+")
		case "=":
			isMet = stdout == earlier
		case "file":
			text, err := os.ReadFile(r.Path("work/testdata/" + rest))
			command, output, isMet = line, string(text), err == nil
		default:
			var out, complaint strings.Builder
			cmd := r.command(ctx, rest)
			cmd.Stdout, cmd.Stderr = &out, &complaint
			if err := cmd.Run(); cmd.ProcessState == nil {
				return errors.Join(failures, err)
			}
			command, earlier, stdout, output = rest, stdout, out.String(), out.String()+complaint.String()
			if isMet = strconv.Itoa(cmd.ProcessState.ExitCode()) == mark; !isMet && !strings.Contains(rest, "livediff") {
				return errors.Join(failures, fmt.Errorf("%s:\n%s", command, output))
			}
		}
		if !isMet && shown != command {
			failures, shown = errors.Join(failures, fmt.Errorf("%s:\n%.4000s", command, output)), command
		}
		if !isMet {
			failures = errors.Join(failures, errors.New("NOT MET: "+strings.TrimSpace(line)))
		}
	}
	return failures
}
