// Validate builds the livediff command and measures the CPU time of livediff
// validate for each manifest, start-up and reading included.
//
//	go run -C hack/bench ./validate [-runs N] [-crds CRDS.jsonl] CASES.jsonl
//
// Each line of CASES has a manifest under "desired", as recorded cases do. Either
// file may be gzipped. At least one manifest must be one that is refused.
package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/livediff/livediff/hack/bench/internal/process"
)

func main() {
	runs := flag.Int("runs", 9, "how often to run the command")
	crds := flag.String("crds", "", "a file with one CRD a line")
	flag.Parse()
	if err := run(*runs, *crds, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "validate:", err)
		os.Exit(1)
	}
}

func run(runs int, crds string, cases []string) (err error) {
	if runs < 1 || len(cases) != 1 {
		return errors.New("give one file of cases, and -runs of at least 1")
	}
	dir, err := os.MkdirTemp("", "livediff-validate")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	program, manifests := filepath.Join(dir, "livediff"), filepath.Join(dir, "manifests.json")
	count, err := extract(cases[0], "desired", manifests)
	if err != nil {
		return err
	}
	args := []string{program, "validate", "--config", "", "--kube-version", "1.34", "-o", "json", manifests}
	if crds != "" {
		args = append(args, "--crds", filepath.Join(dir, "crds.json"))
		if _, err := extract(crds, "", args[len(args)-1]); err != nil {
			return err
		}
	}
	if err := process.Build(program, "../..", "./cmd/livediff"); err != nil {
		return err
	}
	// The cases repeat names, which is an error, and each is judged all the same.
	costs, err := process.Measure(runs, &process.Command{Args: args, ExitCode: 2})
	if err != nil {
		return err
	}
	fmt.Printf("median of %d runs: %d manifests in %.2f s of CPU, %.3f ms each\n", runs, count, costs[0].CPU, costs[0].CPU*1e3/float64(count))
	return nil
}

// extract writes the value under key in each line of a file, or the whole line
// for "", to another file. It returns how many there were.
func extract(from, key, to string) (count int, err error) {
	file, err := os.Open(from) //nolint:gosec // the caller names the file
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	var lines io.Reader = file
	if strings.HasSuffix(from, ".gz") {
		if lines, err = gzip.NewReader(file); err != nil {
			return 0, fmt.Errorf("%s: %w", from, err)
		}
	}
	var out []byte
	for decoder := json.NewDecoder(lines); decoder.More(); count++ {
		var value json.RawMessage
		var fields map[string]json.RawMessage
		if err := errors.Join(decoder.Decode(&value), json.Unmarshal(value, &fields)); err != nil {
			return 0, fmt.Errorf("%s: %w", from, err)
		}
		if key != "" {
			value = fields[key]
		}
		out = append(append(out, value...), '\n')
	}
	return count, os.WriteFile(to, out, 0o600)
}
