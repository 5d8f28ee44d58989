package normalize_test

import (
	"fmt"
	"log"

	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/normalize"
)

func ExampleRedact() {
	secret, err := normalize.Redact(fromYAML(`
apiVersion: v1
kind: Secret
metadata:
  name: db
  resourceVersion: "7"
  labels: {team: shop, owner: ada}
  annotations: {note: the password is hunter2, kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"password":"hunter2"}}'}
stringData: {password: hunter2}`), normalize.Options{Rules: []normalize.Rule{{Mask: []string{".metadata.labels.owner"}, Ignore: []string{".metadata.labels.team"}}}})
	if err != nil {
		log.Fatal(err)
	}
	text, err := yaml.Marshal(secret)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", text)
	// Output:
	// apiVersion: v1
	// kind: Secret
	// metadata:
	//   annotations:
	//     kubectl.kubernetes.io/last-applied-configuration: '***'
	//     note: the password is ***
	//   labels:
	//     owner: '***'
	//     team: shop
	//   name: db
	//   resourceVersion: "7"
	// stringData:
	//   password: '***'
}

func ExampleOptions_status() {
	job, err := normalize.Object(fromYAML(`
apiVersion: example.com/v1
kind: Backup
metadata: {name: nightly}
status: {phase: Done, finishedAt: "2025-01-01T03:00:00Z", error: null}`),
		normalize.Options{Status: true, Rules: []normalize.Rule{{Ignore: []string{".status.finishedAt"}}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(job.Object["status"])
	// Output: map[phase:Done]
}
