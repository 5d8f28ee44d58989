// Plugin runs kubectl livediff against a guarded server, as a user who may only read, and
// checks in the server's audit log that it and its helm sent nothing but GET requests.
//
// Start it with "hack/conformance/run plugin". With -bench, it times the plugin beside kubectl diff.
package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/livediff/livediff/hack/internal/testserver"
)

// reader is the audited user.
const reader = "reader"

//go:embed all:testdata
var files embed.FS

// rig is a server, and the programs that are run against it.
type rig struct {
	*testserver.Server
	bin, built, helm3, helm4 string
}

func main() {
	var r rig
	flag.StringVar(&r.bin, "bin", "", "`folder` that holds etcd and Kubernetes' programs")
	flag.StringVar(&r.built, "built", "", "`folder` that holds livediff and kubectl-livediff")
	flag.StringVar(&r.helm3, "helm3", "", "`path` of Helm 3")
	flag.StringVar(&r.helm4, "helm4", "", "`path` of Helm 4")
	rounds := flag.Int("bench", 0, "time this `number` of rounds beside kubectl diff, in place of the checks")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := r.run(ctx, *rounds)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "plugin:", err)
		os.Exit(1)
	}
}

func (r *rig) run(ctx context.Context, rounds int) (err error) {
	if r.Server, err = testserver.Start(ctx, testserver.Options{Bin: r.bin, Guarded: true, AuditedUser: reader}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Stop()) }()
	if err := os.CopyFS(r.Path("work"), files); err != nil {
		return err
	}
	if rounds > 0 {
		return r.bench(ctx, rounds)
	}
	failure := r.check(ctx)
	verbs, err := r.audit()
	if fmt.Println("requests by verb:", verbs); verbs["get"] == 0 || verbs["list"] == 0 || len(verbs) != 2 {
		err = errors.Join(err, errors.New("the reader must send get and list requests, and no other"))
	}
	return errors.Join(failure, err)
}

// command takes words with no quoting. helm3 and helm4 are those programs, and a first word
// of the form with=helm3 chooses the plugin's.
func (r *rig) command(ctx context.Context, line string) *exec.Cmd {
	programs := map[string]string{"kubectl": r.Program("kubectl"), "livediff": r.built + "/livediff", "helm3": r.helm3, "helm4": r.helm4}
	words, helm := strings.Fields(line), "helm4"
	if chosen, ok := strings.CutPrefix(words[0], "with="); ok {
		words, helm = words[1:], chosen
	}
	cmd := r.Command(ctx, programs[words[0]], words[1:]...)
	cmd.Dir, cmd.Env = r.Path("work/testdata"), append(cmd.Env[:2], "PATH="+r.built+":/usr/bin:/bin", "HELM_BIN="+programs[helm])
	return cmd
}

// audit counts the reader's requests by verb.
func (r *rig) audit() (map[string]int, error) {
	log, err := os.ReadFile(r.Path("audit.log"))
	verbs := map[string]int{}
	for line := range bytes.Lines(log) {
		var event struct{ Verb string }
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, err
		}
		verbs[event.Verb]++
	}
	return verbs, err
}
