package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// openAPI is the part of a release's swagger.json that reflection cannot supply.
type openAPI struct {
	Definitions map[string]struct {
		topology
		Kinds      []groupVersionKind `json:"x-kubernetes-group-version-kind"`
		Required   []string
		Properties map[string]property
	}
	Paths map[string]struct {
		Get, Post operation
	}
}

type property struct {
	topology
	valueType
}

type valueType struct {
	Type, Format                string
	Ref                         string `json:"$ref"`
	Items, AdditionalProperties *valueType
}

type groupVersionKind struct{ Group, Version, Kind string }

type operation struct {
	On groupVersionKind `json:"x-kubernetes-group-version-kind"`
}

// id is that of the operation's kind, or "".
func (o operation) id() string {
	if o.On.Kind == "" {
		return ""
	}
	return kind{APIVersion: strings.TrimPrefix(o.On.Group+"/"+o.On.Version, "/"), Kind: o.On.Kind}.id()
}

func readOpenAPI(kubernetesDir string) (*openAPI, error) {
	name := filepath.Join(kubernetesDir, "api/openapi-spec/swagger.json")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var spec openAPI
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &spec, nil
}

// definitionName turns k8s.io/api/core/v1.Pod into io.k8s.api.core.v1.Pod.
func definitionName(goType string) string {
	return "io.k8s" + strings.ReplaceAll(strings.TrimPrefix(goType, "k8s.io"), "/", ".")
}

// scopes reports, for each kind that the release serves, whether it is namespaced.
func (spec *openAPI) scopes() map[string]bool {
	namespaced := map[string]bool{}
	for url, operations := range spec.Paths {
		if id := operations.Post.id(); id != "" {
			namespaced[id] = strings.Contains(url, "/namespaces/{namespace}/")
		}
	}
	return namespaced
}

// annotate adds scopes and topologies. A release keeps the Go types of versions that it no longer serves;
// those are missing from its OpenAPI, so they get the comment markers from which OpenAPI is generated.
func (s *snapshot) annotate(spec *openAPI, src *source) {
	scopes := spec.scopes()
	for i, k := range s.Kinds {
		namespaced, served := scopes[k.id()]
		if !served {
			namespaced = !src.markers[k.Type].has("genclient:nonNamespaced")
		}
		s.Kinds[i].namespaced = namespaced
		for _, fieldPath := range contentDependent[k.id()] {
			k.Defaults[fieldPath] = conditional
		}
	}

	s.atomicTypes = map[string]bool{}
	for goType, fields := range s.Types {
		definition, published := spec.Definitions[definitionName(goType)]
		if !published {
			definition.topology = src.markers[goType].topology()
		}
		s.atomicTypes[goType] = definition.MapType == "atomic"
		for i, f := range fields {
			if published {
				fields[i].topology = definition.Properties[f.Name].topology
			} else {
				fields[i].topology = src.markers[f.Owner+"."+f.Name].topology()
			}
		}
	}
}
