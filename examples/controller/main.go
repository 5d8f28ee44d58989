// Command controller shows a reconciler that writes only when that would change
// something, in three ways of writing: server-side apply, patches, and PUT.
// The reconciler is in reconcile.go. The rest stands in for k8s.io/api and a cluster.
package main

import (
	"context"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/livediff/livediff/diff"
)

var modes = []diff.Mode{diff.ServerSide, diff.Update, diff.Put}

func main() {
	for _, mode := range modes {
		r, err := newReconciler(memoryCluster{}, mode)
		if err != nil {
			log.Fatal(err)
		}
		for _, version := range []string{"1.4.0", "1.4.0", "1.5.0"} {
			write, err := r.reconcile(context.Background(), worker(version))
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(mode, version, write)
			// Changes are masked, and so safe to log. The write's Object and Patch are not.
			for _, change := range write.Result.Changes {
				fmt.Printf("  %s: %v -> %v\n", change.Path, change.From, change.To)
			}
		}
	}
}

func worker(version string) *Deployment {
	labels, replicas := map[string]string{"app": "worker"}, int32(2)
	return &Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "worker"},
		Spec: deploymentSpec{
			Replicas: &replicas,
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: podTemplate{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec: podSpec{Containers: []container{{
					Name:      "worker",
					Image:     "example.com/worker:" + version,
					Resources: resources{Requests: map[string]resource.Quantity{"cpu": resource.MustParse("0.25")}},
				}}},
			},
		},
	}
}
