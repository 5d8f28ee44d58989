// Command schemagen writes what livediff knows of Kubernetes' own kinds. docs/schemas.md describes the output.
//
// For the schemas it builds the program in probe/ against each release, joins the answer with the
// release's OpenAPI, and merges the releases, newest first. The other files need no build.
//
//	cd hack && go run ./schemagen
package main

import (
	"errors"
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
	if err := run(*internal, *probe, *quick); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}

func run(internal, probeDir string, quick bool) error {
	schemasFile := filepath.Join(internal, "apiserver/catalog/builtin.txt")
	if !quick {
		if err := writeSchemas(probeDir, schemasFile); err != nil {
			return err
		}
	}
	schemas, err := os.ReadFile(schemasFile)
	if err != nil {
		return err
	}
	h, err := readHistory()
	if err != nil {
		return err
	}
	constraints, err := h.constraints(string(schemas))
	if err != nil {
		return err
	}
	zones, err := timeZones()
	if err != nil {
		return err
	}
	statuses, err := readStatuses()
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(internal, "apiserver/catalog/builtin_status.txt"), statuses, 0o600),
		os.WriteFile(filepath.Join(internal, "apiserver/catalog/builtin_served.txt"), h.served(), 0o600),
		os.WriteFile(filepath.Join(internal, "apiserver/validate/constraints.txt"), constraints, 0o600),
		os.WriteFile(filepath.Join(internal, "apiserver/validate/zones.txt"), zones, 0o600),
	)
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
