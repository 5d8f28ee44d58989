// Package process builds programs and measures whole runs of them.
package process

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Build compiles a package of the module in a folder to program.
func Build(program, module, pkg string) error {
	if out, err := exec.Command("go", "build", "-C", module, "-o", program, pkg).CombinedOutput(); err != nil {
		return fmt.Errorf("building %s (run this in hack/bench): %w\n%s", pkg, err, out)
	}
	return nil
}

// Command is a program to measure. Its exit code is checked, so that a refusal
// cannot pass for speed.
type Command struct {
	Args     []string
	ExitCode int
}

// Cost is what one run takes. Times are in seconds.
type Cost struct {
	CPU, Wall float64
	// PeakBytes is never below the caller's own peak, which Linux counts in.
	PeakBytes float64
}

// Measure returns the median cost of each command. They take turns, so that a
// busy spell of the machine hits them all.
func Measure(rounds int, commands ...*Command) ([]Cost, error) {
	samples := make([][]Cost, len(commands))
	for range rounds {
		for i, command := range commands {
			cost, err := command.run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], cost)
		}
	}
	costs := make([]Cost, len(commands))
	for i, runs := range samples {
		costs[i] = Cost{
			CPU:       median(runs, func(c Cost) float64 { return c.CPU }),
			Wall:      median(runs, func(c Cost) float64 { return c.Wall }),
			PeakBytes: median(runs, func(c Cost) float64 { return c.PeakBytes }),
		}
	}
	return costs, nil
}

func (c *Command) run() (Cost, error) {
	var stderr strings.Builder
	command := exec.Command(c.Args[0], c.Args[1:]...)
	command.Stderr = &stderr
	start := time.Now()
	err := command.Run()
	wall, state := time.Since(start), command.ProcessState
	if state.ExitCode() != c.ExitCode {
		return Cost{}, errors.Join(fmt.Errorf("%s: want exit code %d\n%s", c.Args, c.ExitCode, &stderr), err)
	}
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return Cost{CPU: (state.UserTime() + state.SystemTime()).Seconds(), Wall: wall.Seconds(), PeakBytes: peak}, nil
}

func median(runs []Cost, figure func(Cost) float64) float64 {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = figure(run)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
