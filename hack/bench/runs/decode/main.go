// Decode only decodes a dump, with the usual library for its format. It is the
// yardstick of the program in the folder above.
//
//	decode FILE
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: decode FILE")
	}
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var dump map[string]any
	if filepath.Ext(os.Args[1]) == ".json" {
		err = json.Unmarshal(text, &dump)
	} else {
		err = yaml.Unmarshal(text, &dump)
	}
	if err != nil {
		log.Fatal(err)
	}
}
