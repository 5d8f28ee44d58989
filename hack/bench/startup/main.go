// Startup builds the livediff command and times it on one small pair, a Deployment
// that has drifted, against livediff --version. That shows what schemas and
// rules cost at start-up.
//
//	go run -C hack/bench ./startup [-runs N]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/livediff/livediff/hack/bench/internal/process"
)

func main() {
	runs := flag.Int("runs", 200, "how often to run each command")
	flag.Parse()
	if err := run(*runs); err != nil {
		fmt.Fprintln(os.Stderr, "startup:", err)
		os.Exit(1)
	}
}

func run(runs int) (err error) {
	if runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	dir, err := os.MkdirTemp("", "livediff-startup")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	program := filepath.Join(dir, "livediff")
	if err := process.Build(program, "../..", "./cmd/livediff"); err != nil {
		return err
	}
	costs, err := process.Measure(runs,
		&process.Command{Args: []string{program, "--version"}},
		&process.Command{Args: []string{program, "startup/testdata/live.yaml", "startup/testdata/desired.yaml"}, ExitCode: 1})
	if err != nil {
		return err
	}
	version, pair := costs[0], costs[1]
	fmt.Printf("median of %d runs\n%-16s %8s %8s\n", runs, "", "CPU ms", "wall ms")
	fmt.Printf("%-16s %8.2f %8.2f\n", "--version", version.CPU*1e3, version.Wall*1e3)
	fmt.Printf("%-16s %8.2f %8.2f\n", "one pair", pair.CPU*1e3, pair.Wall*1e3)
	fmt.Printf("%-16s %7.2fx %7.2fx\n", "ratio", pair.CPU/version.CPU, pair.Wall/version.Wall)
	return nil
}
