package admission

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/mutation"

	"github.com/livediff/livediff/internal/tree"
)

// patchTypes has the server's types Object and JSONPatch. Their values are maps here,
// so that their size can be known before they are copied.
type patchTypes struct{ mutation.DynamicTypeResolver }

func (p *patchTypes) Resolve(name string) (common.ResolvedType, bool) {
	resolved, ok := p.DynamicTypeResolver.Resolve(name)
	return patchType{resolved, name}, ok
}

type patchType struct {
	common.ResolvedType
	name string
}

func (t patchType) Val(fields map[string]ref.Val) ref.Val {
	values := make(map[string]any, len(fields))
	for key, value := range fields {
		values[key] = value
	}
	return patchValue{types.NewStringInterfaceMap(types.DefaultTypeAdapter, values), t.name}
}

type patchValue struct {
	traits.Mapper
	typeName string
}

// toTree converts a mutation's result. typeName, unless it is "", is the name that an Object must have here.
func toTree(v ref.Val, typeName string, depth int) (any, error) {
	if depth > tree.MaxDepth {
		return nil, errTooLarge
	}
	if typed, ok := v.(patchValue); ok && typed.typeName != mutation.JSONPatchTypeName {
		if typeName != "" && typeName != typed.typeName {
			return nil, fmt.Errorf("the type %s does not match its place", typed.typeName)
		}
		typeName = typed.typeName
	}
	switch v := v.(type) {
	case *types.Unknown:
		return nil, errUnknown
	case types.Null:
		return nil, nil
	case types.Bool, types.Int, types.String:
		return v.Value(), nil
	case types.Uint:
		return int64(min(v, math.MaxInt64)), nil
	case types.Double:
		return tree.Coerce(float64(v))
	case types.Bytes:
		return base64.StdEncoding.EncodeToString(v), nil
	case types.Duration, types.Timestamp:
		return v.ConvertToType(types.StringType).Value(), nil
	case traits.Mapper:
		return toMap(v, typeName, depth)
	case traits.Lister:
		items := []any{}
		for all := v.Iterator(); all.HasNext() == types.True; {
			item, err := toTree(all.Next(), typeName, depth+1)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	}
	return nil, errors.New("it gives a value that JSON cannot hold")
}

func toMap(m traits.Mapper, typeName string, depth int) (any, error) {
	var keys []types.String
	for all := m.Iterator(); all.HasNext() == types.True; {
		key, ok := all.Next().(types.String)
		if !ok {
			return nil, errors.New("it gives a map whose keys are not strings")
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	_, isTyped := m.(patchValue)
	out := make(tree.Map, len(keys))
	for _, key := range keys {
		childType := typeName
		if isTyped && strings.HasPrefix(typeName, mutation.ObjectTypeName) {
			childType += "." + string(key)
		}
		value, err := toTree(m.Get(key), childType, depth+1)
		if err != nil {
			return nil, err
		}
		out[string(key)] = value
	}
	return out, nil
}
