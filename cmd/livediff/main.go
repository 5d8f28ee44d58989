// Command livediff says whether applying Kubernetes manifests would change the
// live objects, what would change, and whether they are healthy, with no access
// to a cluster. docs/cli.md is its manual.
package main

import (
	"os"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/cmd/internal/command"
)

func main() {
	os.Exit(command.Livediff(cli.Console{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, os.Args[1:]))
}
