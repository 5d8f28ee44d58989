// Runs measures the CPU time and peak memory of the livediff command on a large
// dump and its manifests, against a program that only decodes the dump.
//
//	go run -C hack/bench ./runs [-objects N | -dump FOLDER] [-formats json,yaml] [-rounds N] [-alone]
//
// A folder holds live.json, desired.json, live.yaml and desired.yaml.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/livediff/livediff/hack/bench/internal/process"
)

var (
	objects = flag.Int("objects", 5000, "how many objects to generate")
	dump    = flag.String("dump", "", "the absolute path of a folder to use in place of generated objects")
	formats = flag.String("formats", "json,yaml", "the formats to measure")
	rounds  = flag.Int("rounds", 3, "how often to run each program")
	alone   = flag.Bool("alone", false, "leave out the program that only decodes")
)

var exitCode = flag.Int("exit-code", 1, "the `code` that livediff must exit with: 2 for a dump with an object that cannot be judged")

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "runs:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	scratch, err := os.MkdirTemp("", "livediff-runs")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	livediff, decode := filepath.Join(scratch, "livediff"), filepath.Join(scratch, "decode")
	if err := errors.Join(process.Build(livediff, "../..", "./cmd/livediff"), process.Build(decode, ".", "./runs/decode")); err != nil {
		return err
	}
	fmt.Printf("median of %d runs\n%-16s %-10s %8s %8s %8s\n", *rounds, "dump", "", "CPU s", "wall s", "peak MB")
	for format := range strings.SplitSeq(*formats, ",") {
		folder := *dump
		if folder == "" {
			folder = scratch
			if err := writeDump(folder, format, *objects); err != nil {
				return err
			}
		}
		live, desired := filepath.Join(folder, "live."+format), filepath.Join(folder, "desired."+format)
		ours := &process.Command{Args: []string{livediff, live, desired}, ExitCode: *exitCode}
		if err := measure(format, live, ours, &process.Command{Args: []string{decode, live}}); err != nil {
			return err
		}
	}
	return nil
}

func measure(format, live string, ours, yardstick *process.Command) error {
	file, err := os.Stat(live)
	if err != nil {
		return err
	}
	commands := []*process.Command{ours, yardstick}
	if *alone {
		commands = commands[:1]
	}
	costs, err := process.Measure(*rounds, commands...)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s, %d MB", format, file.Size()/1e6)
	for i, cost := range costs {
		fmt.Printf("%-16s %-10s %8.2f %8.2f %8.0f\n", name, filepath.Base(commands[i].Args[0]), cost.CPU, cost.Wall, cost.PeakBytes/1e6)
	}
	if !*alone {
		a, b := costs[0], costs[1]
		fmt.Printf("%-16s %-10s %7.2fx %7.2fx %7.2fx\n", name, "ratio", a.CPU/b.CPU, a.Wall/b.Wall, a.PeakBytes/b.PeakBytes)
	}
	return nil
}
