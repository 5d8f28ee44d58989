// Checks verifies the root module's imports and size.
//
//	go run -C hack ./checks [CHECK...]
//
// The checks, which all run by default:
//
//	imports   which package may import which, and what go.mod may hold
//	size      the size and the modules of a program that calls diff.Compare
package main

import (
	"fmt"
	"os"
)

// A check returns the violations that it finds, or an error if it could not run.
type check func(module) (problems []string, err error)

func main() {
	checks := map[string]check{"imports": checkImports, "size": checkSize}
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"imports", "size"}
	}
	root, err := findRoot()
	if err != nil {
		fatal(err)
	}
	failed := false
	for _, name := range names {
		run, known := checks[name]
		if !known {
			fatal(fmt.Errorf("unknown check %q: want imports or size", name))
		}
		problems, err := run(root)
		if err != nil {
			fatal(fmt.Errorf("%s: %w", name, err))
		}
		for _, problem := range problems {
			fmt.Printf("%s: FAIL: %s\n", name, problem)
			failed = true
		}
		if len(problems) == 0 {
			fmt.Printf("%s: ok\n", name)
		}
	}
	if failed {
		os.Exit(1)
	}
}

func fatal(err error) {
	fmt.Fprintln(os.Stderr, "checks:", err)
	os.Exit(2)
}
