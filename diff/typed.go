package diff

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/typed"
)

// CompareTyped is [Differ.Compare] for objects such as *appsv1.Deployment. Either
// may be an *unstructured.Unstructured, or nil, or a nil pointer.
//
// A typed object needs no TypeMeta if its type is one of Kubernetes' own, if
// Options.Scheme knows it, or if the other object has the kind that its type is named for.
func (d *Differ) CompareTyped(desired, live runtime.Object) (*Result, error) {
	wanted, found, err := d.convertPair(desired, live)
	if err != nil {
		return unconverted(err), err
	}
	return d.Compare(wanted, found)
}

func (d *Differ) convertPair(desired, live runtime.Object) (wanted, found *unstructured.Unstructured, err error) {
	wanted, desiredErr := typed.Convert(desired, d.options.Scheme)
	found, liveErr := typed.Convert(live, d.options.Scheme)
	if err := cmp.Or(desiredErr, liveErr); err != nil {
		return nil, nil, &Error{InLive: desiredErr == nil, Err: errorOf(ErrMalformed, "%w", err)}
	}
	if wanted != nil && found != nil {
		borrowKind(wanted, found, typed.Name(desired))
		borrowKind(found, wanted, typed.Name(live))
	}
	return wanted, found, nil
}

func unconverted(err error) *Result {
	return &Result{Status: Unknown, Health: health.Result{Status: health.Unknown}, Err: err}
}

// borrowKind gives obj the other's kind, if its Go type is named for that.
func borrowKind(obj, other *unstructured.Unstructured, typeName string) {
	if typeName != "Unstructured" && typeName == other.GetKind() {
		typed.FillKind(obj, other.GetAPIVersion(), typeName)
	}
}
