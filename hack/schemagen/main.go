// Command schemagen writes what livediff knows of Kubernetes' own kinds. docs/schemas.md describes the output.
//
// For the schemas it builds the program in probe/ against each release, joins the answer with the
// release's OpenAPI, and merges the releases, newest first. The other files need no build.
//
//	cd hack && go run ./schemagen
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	internal := flag.String("o", "../internal", "folder of the packages to write into")
	probe := flag.String("probe", "schemagen/probe", "folder with the probe's source")
	quick := flag.Bool("quick", false, "leave builtin.txt as it is")
	flag.Parse()
	err := writeFromSource(*internal)
	if err == nil && !*quick {
		err = writeSchemas(*probe, filepath.Join(*internal, "catalog/builtin.txt"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}

func writeFromSource(internal string) error {
	h, err := readHistory()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(internal, "catalog/builtin_served.txt"), h.served(), 0o600)
}

func writeSchemas(probeDir, output string) error {
	var snapshots []*snapshot
	covered := map[string]bool{}
	for _, r := range releases {
		fmt.Fprintln(os.Stderr, "probing", r)
		s, err := r.inspect(probeDir, covered)
		if err != nil {
			return fmt.Errorf("%s: %w", r, err)
		}
		for _, k := range s.Kinds {
			covered[k.Type] = true
		}
		snapshots = append(snapshots, s)
	}
	merged, err := merge(snapshots)
	if err != nil {
		return err
	}
	return os.WriteFile(output, merged.format(), 0o600)
}
