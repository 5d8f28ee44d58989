package difftest

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/typed"
)

func unstructuredType() reflect.Type { return reflect.TypeFor[unstructured.Unstructured]() }

func isObject(t reflect.Type) bool { return t == unstructuredType() || isTyped(t) }

// isTyped reports whether t is the struct of a kind. One that only embeds such a struct is not.
func isTyped(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && fieldOf[metav1.TypeMeta](t) >= 0 && fieldOf[metav1.ObjectMeta](t) >= 0
}

// fieldOf returns the index of a struct's exported field of type T, or -1.
func fieldOf[T any](t reflect.Type) int {
	for i := range t.NumField() {
		if field := t.Field(i); field.Type == reflect.TypeFor[T]() && field.IsExported() {
			return i
		}
	}
	return -1
}

func metadataOf(obj reflect.Value) reflect.Value {
	return obj.Field(fieldOf[metav1.ObjectMeta](obj.Type()))
}

// convert makes up the identity that a typed object lacks, since its content can
// be compared without one.
func (o Options) convert(obj reflect.Value) (*unstructured.Unstructured, error) {
	pointer := reflect.New(obj.Type())
	pointer.Elem().Set(obj)
	converted, err := typed.Convert(pointer.Interface(), o.Scheme)
	if err != nil || obj.Type() == unstructuredType() {
		return converted, err
	}
	typed.FillKind(converted, "unknown/v1", cmp.Or(obj.Type().Name(), "Unknown"))
	if converted.GetName() == "" && converted.GetGenerateName() == "" {
		converted.Object = tree.With(converted.Object, "(none)", "metadata", "name")
	}
	return converted, nil
}

// placeholders keeps typed objects that hold secrets, whose fields cannot be sealed. cmp
// sees an empty object of the same type, whose uid indexes originals.
type placeholders struct {
	mutex     sync.Mutex
	originals []any
}

const placeholderPrefix = "difftest-placeholder-"

// add gives equal objects equal placeholders, since cmp checks that a transformer is deterministic.
func (s *placeholders) add(obj reflect.Value) reflect.Value {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	index := slices.IndexFunc(s.originals, func(other any) bool { return reflect.DeepEqual(other, obj.Interface()) })
	if index < 0 {
		index, s.originals = len(s.originals), append(s.originals, obj.Interface())
	}
	metadata, _ := metadataOf(obj).Interface().(metav1.ObjectMeta)
	empty := reflect.New(obj.Type()).Elem()
	metadataOf(empty).Set(reflect.ValueOf(metav1.ObjectMeta{
		Namespace: metadata.Namespace, Name: metadata.Name, UID: types.UID(placeholderPrefix + strconv.Itoa(index)),
	}))
	return empty
}

// original returns obj itself if it is no placeholder.
func (s *placeholders) original(obj reflect.Value) reflect.Value {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	metadata, _ := metadataOf(obj).Interface().(metav1.ObjectMeta)
	number, isPlaceholder := strings.CutPrefix(string(metadata.UID), placeholderPrefix)
	if index, err := strconv.ParseUint(number, 10, 0); isPlaceholder && err == nil && index < uint64(len(s.originals)) {
		return reflect.ValueOf(s.originals[index])
	}
	return obj
}
