package cli

import (
	"cmp"
	"fmt"

	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/diff/manifest"
)

// Drift compares each Helm release in the dumps with its own record.
func (r *Comparison) Drift() (failed bool, err error) {
	dump := r.loadOnlyInput(r.read, r.paths)
	if dump.unusable() {
		return false, ErrReported
	}
	if dump.Coverage != nil {
		r.adopt(&manifest.Coverage{KubeVersion: dump.Coverage.KubeVersion})
	}
	releases := helm.Load(dump.Objects...)
	recorded, _, err := releases.Drift(r.options)
	if err != nil && !r.flags.AllowEmpty {
		if dump.Coverage != nil {
			return false, fmt.Errorf("%w in %s: choose a namespace with -n, or all with -A", err, cmp.Or(dump.Coverage.Namespace, clusterName))
		}
		return false, fmt.Errorf("%s: %w: add the output of kubectl get secret -A -l owner=helm -o yaml", dump.name, err)
	}
	s := sides{live: dump, desired: input{Set: &manifest.Set{Objects: recorded}}}
	opts, err := r.optionsFor(s)
	if err != nil {
		return false, err
	}
	opts.Admission, opts.Owns = nil, nil
	s.desired.Objects, opts, _ = releases.Drift(opts) // the flags needed its kinds, and it needs their options
	return r.conclude(s, opts)
}
