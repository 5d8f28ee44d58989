// Argosync runs gitops-engine's sync for the conformance suite, which cannot link it:
// the engine needs this module's replace directives.
//
// It reads one JSON request a line and answers each with a line. It talks only to the
// server of $KUBECONFIG. The server takes a field manager from the program's name, so
// build it as argocd-application-controller.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/klog/v2"
)

// request is one sync of an Application.
type request struct {
	Name, Namespace, TrackingMethod string
	SyncOptions                     []string
	// Ignored holds, for each kind, the keys that lead to a field of ignoreDifferences.
	Ignored map[string][][]string
	// Live holds every object that may be the Application's.
	Manifests, Live []*unstructured.Unstructured
}

// answer is how a sync ended.
type answer struct {
	Phase   common.OperationPhase
	Message string
	Results []common.ResourceSyncResult
}

func main() {
	klog.SetLogger(logr.Discard())
	if err := serve(context.Background(), os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "argosync:", err)
		os.Exit(2)
	}
}

func serve(ctx context.Context, in io.Reader, out io.Writer) error {
	kubeconfig := os.Getenv("KUBECONFIG")
	if kubeconfig == "" {
		return errors.New("KUBECONFIG is not set; hack/conformance/run starts this program")
	}
	c, err := connect(kubeconfig)
	if err != nil {
		return err
	}
	defer c.cleanUp()
	requests, answers := json.NewDecoder(in), json.NewEncoder(out)
	for requests.More() {
		var r request
		if err := requests.Decode(&r); err != nil {
			return err
		}
		a, err := c.sync(ctx, &r)
		if err == nil {
			err = answers.Encode(a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
