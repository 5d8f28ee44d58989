package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/normalize"
)

// Compare is [Differ.Compare] with the zero Options.
func Compare(desired, live *unstructured.Unstructured) (*Result, error) {
	differ, err := defaultDiffer()
	if err != nil {
		return nil, err
	}
	return differ.Compare(desired, live)
}

var defaultDiffer = sync.OnceValues(func() (*Differ, error) { return New(Options{}) })

// Differ compares objects under fixed Options. It is safe for concurrent use.
type Differ struct {
	options          Options
	server           apiserver.Server
	rules            rules.Set
	masks            *mask.Set // nil under ShowSecrets
	include, exclude []rules.Selector
	// alone is the call of each pair that is compared alone, which writes nothing to it.
	alone *call
}

// New validates and compiles options. The error is an [*OptionError].
func New(options Options) (*Differ, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	running, err := release.Parse(options.KubeVersion)
	if err != nil {
		return nil, &OptionError{"KubeVersion", err}
	}
	if running, err = running.WithGates(options.FeatureGates); err != nil {
		return nil, &OptionError{"FeatureGates", err}
	}
	all := options.Rules
	if !options.NoRecommended {
		all = slices.Concat(all, normalize.Recommended())
	}
	compiled, err := rules.Compile(all)
	if err != nil {
		return nil, &OptionError{"Rules", err}
	}
	options.Health = slices.Clone(options.Health)
	var masks *mask.Set
	if !options.ShowSecrets {
		masks = mask.NewSet(compiled, (*catalog.Set)(options.Schemas))
	}
	d := &Differ{
		options: options, rules: compiled, masks: masks,
		server:  apiserver.Server{Release: running, Schemas: (*catalog.Set)(options.Schemas), CEL: (*custom.CEL)(options.CEL)},
		include: selectors(options.Include), exclude: selectors(options.Exclude),
	}
	d.alone = d.newCall()
	return d, nil
}

func selectors(from []normalize.Selector) []rules.Selector {
	var out []rules.Selector
	for _, selector := range from {
		out = append(out, rules.NewSelector(selector))
	}
	return out
}

// Compare reports what applying desired would change in live. It does, in order:
//
//  1. merge desired into live, as the apply of the Mode would;
//  2. drop what the server drops, fill its defaults, and keep what it keeps;
//  3. compare the outcome with live, leaving out status and bookkeeping;
//  4. dismiss the differences that a rule dismisses.
//
// A nil live is Missing, and a nil desired is Extraneous.
//
// The error is for bad input; the Result is then Unknown, with the same Err.
// Sound input that has no verdict is Unknown with an Err, and no error: see
// [ErrVersionsDiffer], [ErrNoRecord] and [ErrUnknownValue].
func (d *Differ) Compare(desired, live *unstructured.Unstructured) (*Result, error) {
	return d.alone.comparePair(desired, live)
}

// withoutSet returns a call with the same schemas and masks, but none of the other objects.
func (c call) withoutSet() *call {
	c.set = nil
	return &c
}

func (c *call) comparePair(desired, live *unstructured.Unstructured) (*Result, error) {
	t := task{desired: readInput(desired, desiredRole), live: readInput(live, liveRole)}
	t.id, t.err = c.identifyPair(&t.desired, &t.live)
	result := c.run(&t, nil)
	if isUndecided(result.Err) {
		return result, nil
	}
	return result, result.Err
}

// identifyPair returns the one ID of two objects that are given as a pair.
func (c *call) identifyPair(desired, live *input) (object.ID, error) {
	for _, in := range []*input{desired, live} {
		if in.err != nil {
			return in.ID, in.fault(in.err)
		}
	}
	if !desired.exists() && !live.exists() {
		return object.ID{}, errors.New("desired and live are both nil")
	}
	clusterScoped := live.exists() && live.Namespace == "" && live.FromCluster()
	wanted, found := c.place(desired.ID, clusterScoped), c.place(live.ID, clusterScoped)
	switch {
	case !live.exists():
		return wanted, nil
	case !desired.exists():
		return found, nil
	}
	wanted.Namespace, found.Namespace = cmp.Or(wanted.Namespace, found.Namespace), cmp.Or(found.Namespace, wanted.Namespace)
	if wanted.Stored() != found.Stored() {
		return wanted, fmt.Errorf("the live object is another one: %s", found)
	}
	return wanted, nil
}

// place gives id the namespace that an apply would. seemsClusterScoped decides
// for a kind with no schema.
func (c *call) place(id object.ID, seemsClusterScoped bool) object.ID {
	if namespaced, known := c.server.Schemas.Scope(id.Group, id.Kind); (known && !namespaced) || (!known && seemsClusterScoped) {
		id.Namespace = ""
	} else if id.Namespace == "" {
		id.Namespace = c.differ.options.Namespace
	}
	return id
}
