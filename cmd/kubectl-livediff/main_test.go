package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/cmd/internal/command"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"kubectl-livediff": main,
		"livediff": func() {
			os.Exit(command.Livediff(cli.Console{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, os.Args[1:]))
		},
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serve, "repeat": repeat, "record": record, "await": await},
	})
}

// exits CODE PROGRAM ARG... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// repeat COUNT FROM TO writes a file's document so many times, with a number for each NUMBER.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	var text []byte
	for i := range count {
		text = fmt.Appendln(text, "---\n"+strings.ReplaceAll(ts.ReadFile(args[1]), "NUMBER", strconv.Itoa(i)))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), text, 0o600))
}

// record MANIFEST NAMESPACE TO appends a Secret in that namespace with Helm's record of the release shop/shop.
func record(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	ts.Check(errors.Join(json.NewEncoder(packer).Encode(map[string]string{"namespace": "shop", "manifest": ts.ReadFile(args[0])}), packer.Close()))
	encode := base64.StdEncoding.EncodeToString
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), fmt.Appendf(nil, "%s---\napiVersion: v1\nkind: Secret\ndata: {release: %s}\n"+
		"metadata: {name: sh.helm.release.v1.shop.v1, namespace: %s, labels: {owner: helm, name: shop, status: deployed}}\n",
		ts.ReadFile(args[2]), encode([]byte(encode(packed.Bytes()))), args[1]), 0o600))
}

// await FILE returns once a file has content.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for ts.ReadFile(args[0]) == "" {
		time.Sleep(20 * time.Millisecond)
	}
}
