package config_test

import (
	"fmt"

	"github.com/livediff/livediff/diff/config"
)

func Example() {
	opts, err := config.Load("testdata/livediff.yaml")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(opts.Namespace, opts.Rules[0].Name, opts.Rules[0].Ignore)
	// Output: shop autoscaled [.spec.replicas]
}

func ExampleParse() {
	_, err := config.Parse(".livediff.yaml", []byte(`version: 1
rules:
- match: {kind: [Deployment]}
  ignore: [.spec.replicas]
`))
	fmt.Println(err)
	// Output: .livediff.yaml:3:11: unknown key "kind" in rules[0].match: did you mean "kinds"?
}
