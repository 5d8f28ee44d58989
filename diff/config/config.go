// Package config reads a rule file, usually called .livediff.yaml, as
// [diff.Options]. docs/rules.md describes the format.
//
//	opts, err := config.Load("testdata/livediff.yaml")
package config

import (
	"errors"
	"io"
	"os"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/rulefile"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/normalize"
)

const formatVersion = 1

// file is the format. Keys may be added, and never changed.
type file struct {
	Version      any                  `json:"version"`
	Rules        []normalize.Rule     `json:"rules"`
	Health       any                  `json:"health"` // read by health.ParseRules
	Include      []normalize.Selector `json:"include"`
	Exclude      []normalize.Selector `json:"exclude"`
	Recommended  bool                 `json:"recommended"`
	Strict       bool                 `json:"strict"`
	Namespace    string               `json:"namespace"`
	FieldManager string               `json:"fieldManager"`
	KubeVersion  any                  `json:"kubeVersion"`
}

// Load reads the rule file at path, as [Parse] does. If there is no such file,
// the error wraps [io/fs.ErrNotExist].
func Load(path string) (diff.Options, error) {
	f, err := os.Open(path) //nolint:gosec // the caller names the file
	if err != nil {
		return diff.Options{}, err
	}
	text, err := io.ReadAll(io.LimitReader(f, rulefile.MaxBytes+1))
	if err = errors.Join(err, f.Close()); err != nil {
		return diff.Options{}, err
	}
	return Parse(path, text)
}

// Parse reads a rule file, in YAML or JSON. An unknown or repeated key, a value
// of the wrong type and a bad rule are errors that start with
// filename:line:column. [diff.New] accepts the options that Parse returns.
func Parse(filename string, text []byte) (diff.Options, error) {
	doc, err := rulefile.Format{Suggest: suggest}.Read(filename, text)
	if err != nil {
		return diff.Options{}, err
	}
	// The version comes first, since a newer one explains any unknown key.
	if err := checkVersion(doc); err != nil {
		return diff.Options{}, err
	}
	f := file{Recommended: true}
	if err := doc.Decode(&f); err != nil {
		return diff.Options{}, err
	}
	if err := errors.Join(checkRules(doc, f.Rules), checkSelectors(doc, "include", f.Include), checkSelectors(doc, "exclude", f.Exclude)); err != nil {
		return diff.Options{}, err
	}
	opts := diff.Options{
		Rules: f.Rules, Include: f.Include, Exclude: f.Exclude, NoRecommended: !f.Recommended,
		Strict: f.Strict, Namespace: f.Namespace, FieldManager: f.FieldManager,
	}
	if opts.KubeVersion, err = readKubeVersion(doc, f.KubeVersion); err != nil {
		return diff.Options{}, err
	}
	if f.Health != nil {
		check, err := health.ParseRules(filename, text)
		if err != nil {
			return diff.Options{}, err
		}
		opts.Health = []health.Func{check}
	}
	return opts, nil
}

func checkVersion(doc rulefile.Node) error {
	top, isMap := doc.Value.(tree.Map)
	version, _ := top["version"].(int64)
	switch at := doc.Key("version"); {
	case !isMap && doc.Value != nil:
		return doc.Errorf(`expected a map that starts with "version: 1", not %s`, tree.Describe(doc.Value))
	case top["version"] == nil:
		return at.Errorf(`"version: 1" is missing`)
	case version > formatVersion:
		return at.Errorf("version %d needs a newer livediff: this one reads version %d", version, formatVersion)
	case version != formatVersion:
		return at.Errorf("version must be the number %d", formatVersion)
	}
	return nil
}

func readKubeVersion(doc rulefile.Node, v any) (string, error) {
	text, isString := v.(string)
	if v != nil && !isString {
		return "", doc.Key("kubeVersion").Errorf(`kubeVersion needs quotes, as in "1.30": YAML reads 1.30 as the number 1.3`)
	}
	if _, err := diff.New(diff.Options{KubeVersion: text, NoRecommended: true}); err != nil {
		return "", doc.Key("kubeVersion").Errorf("%w", err)
	}
	return text, nil
}

func checkRules(doc rulefile.Node, all []normalize.Rule) error {
	_, err := diff.New(diff.Options{Rules: all, NoRecommended: true})
	var bad *rules.Error
	if !errors.As(err, &bad) {
		return err
	}
	at := doc.Key("rules").Items()[bad.Index].Key(bad.Field)
	if bad.Item >= 0 {
		at = at.Items()[bad.Item]
	} else {
		at = at.Key(bad.Key)
	}
	return at.Errorf("%w", bad)
}

// checkSelectors refuses an empty selector: under exclude, it would make any cluster look in sync.
func checkSelectors(doc rulefile.Node, key string, selectors []normalize.Selector) error {
	for i, s := range selectors {
		if len(s.Groups)+len(s.Kinds)+len(s.Namespaces)+len(s.Names)+len(s.Labels) == 0 {
			return doc.Key(key).Items()[i].Errorf(
				`%s[%d] is empty, and so selects every object: write kinds: ["*"] if that is meant`, key, i)
		}
	}
	return nil
}
