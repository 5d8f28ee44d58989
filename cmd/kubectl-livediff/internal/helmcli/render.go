package helmcli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/livediff/livediff/diff/manifest"
)

// upgradeOnly are the flags that helm template lacks, or spells differently.
var upgradeOnly = []string{
	"cleanup-on-fail", "hide-notes", "hide-secret", "history-max", "install", "recreate-pods", "render-subchart-notes",
	"reset-then-reuse-values", "reset-values", "reuse-values", "server-side",
}

// Helm runs the user's helm: $HELM_BIN, or the one on the PATH.
type Helm struct {
	// Env is added to the environment. It says which cluster and namespace to use.
	Env []string
}

// Render is a release's next revision.
type Render struct {
	// Text has the manifests and the hooks, as helm template prints them.
	Text    []byte
	Upgrade manifest.HelmUpgrade
}

// Upgrade renders an upgrade with Helm's own dry run, which reuses values as the real one would.
func (h Helm) Upgrade(ctx context.Context, u *Upgrade) (Render, error) {
	// First, so that no flag of the user's can take it for its value.
	out, err := h.dryRun(ctx, append([]string{"upgrade", "--dry-run=server", "--output=json"}, u.words()...))
	if err != nil {
		return Render{}, err
	}
	var release struct {
		Manifest    string
		ApplyMethod string `json:"apply_method"`
		Hooks       []struct{ Path, Manifest string }
	}
	// Messages about pulling a chart may come before it.
	if json.Unmarshal(out[bytes.LastIndex(out, []byte("\n{"))+1:], &release) != nil {
		return Render{}, errors.New("helm printed no release as JSON")
	}
	text := []byte(release.Manifest)
	for _, hook := range release.Hooks {
		text = fmt.Appendf(text, "\n---\n# Source: %s\n%s\n", hook.Path, hook.Manifest)
	}
	return Render{text, u.settings(release.ApplyMethod == "ssa")}, nil
}

// Install renders a first install with helm template. The dry run of an install leaves out
// the crds folder, and fails on the kinds which that defines. apiVersions has each GROUP/VERSION
// and GROUP/VERSION/KIND that the cluster serves.
func (h Helm) Install(ctx context.Context, u *Upgrade, kubeVersion string, apiVersions []string) (Render, error) {
	version, err := h.run(ctx, []string{"version", "--template={{.Version}}"})
	if err != nil {
		return Render{}, err
	}
	args := []string{"--kube-version=" + kubeVersion, fmt.Sprint("--include-crds=", !u.IsOn("skip-crds"))}
	for versions := range slices.Chunk(apiVersions, 500) { // one argument may have 128 KiB
		args = append(args, "--api-versions="+strings.Join(versions, ","))
	}
	args = append(args, u.words(upgradeOnly...)...)
	text, err := h.dryRun(ctx, append([]string{"template", "--dry-run=server"}, args...))
	// Helm 4 looks the kinds up here too. Without the server, the chart's lookups find nothing.
	if err != nil && strings.Contains(err.Error(), "ensure CRDs are installed first") && !slices.ContainsFunc(args, readsOnce) {
		text, err = h.run(ctx, append([]string{"template", "--dry-run=client"}, args...))
	}
	if start := bytes.Index(text, []byte("\n---\n")); start >= 0 && u.IsOn("dependency-update") && !bytes.HasPrefix(text, []byte("---")) {
		text = text[start:] // what comes before is about downloads
	}
	choices := u.values("server-side")
	isServerSide := !bytes.HasPrefix(version, []byte("v3")) && (choices == nil || choices[len(choices)-1] != "false")
	return Render{text, u.settings(isServerSide)}, err
}

// dryRun gets past an object that is not the release's. Helm stops at the first, and the
// report refuses each, since its settings are the user's.
func (h Helm) dryRun(ctx context.Context, args []string) ([]byte, error) {
	out, err := h.run(ctx, args)
	if err != nil && strings.Contains(err.Error(), "cannot be imported into the current release") && !slices.ContainsFunc(args, readsOnce) {
		// Helm has this flag since 3.17. Its first complaint is the one that matters.
		if out, again := h.run(ctx, append(args, "--take-ownership")); again == nil {
			return out, nil
		}
	}
	return out, err
}

// readsOnce detects values from a pipe, which a second run would find empty.
func readsOnce(arg string) bool {
	return arg == "-" || arg == "-f-" || strings.HasSuffix(arg, "=-") || strings.Contains(arg, "/dev/") || strings.Contains(arg, "/proc/")
}

func (u *Upgrade) settings(isServerSide bool) manifest.HelmUpgrade {
	return manifest.HelmUpgrade{
		Release: u.Release, ServerSide: isServerSide, ForceConflicts: u.IsOn("force-conflicts"), CreateNamespace: u.IsOn("create-namespace"),
		ForceReplace: u.IsOn("force") || u.IsOn("force-replace"), TakeOwnership: u.IsOn("take-ownership"), NoHooks: u.IsOn("no-hooks"),
	}
}

func (h Helm) run(ctx context.Context, args []string) ([]byte, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("HELM_BIN"), "helm"), args...) //nolint:gosec // the user's own program and arguments
	cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), h.Env...), os.Stdin, &complaint, time.Second
	out, err := cmd.Output()
	if _, hasRun := errors.AsType[*exec.ExitError](err); hasRun {
		// Warnings and debugging lines come before the error.
		text := complaint.String()
		if _, message, found := strings.Cut("\n"+text, "\nError: "); found {
			text = message
		}
		return nil, fmt.Errorf("helm %s fails: %s", args[0], cmp.Or(strings.Join(strings.Fields(withoutSecrets(text, args)), " "), err.Error()))
	} else if err != nil {
		return nil, fmt.Errorf("helm is needed to render the chart; install it, or name it in $HELM_BIN: %w", err)
	}
	return out, nil
}
