package argocd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/itchyny/gojq"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/tree"
)

const (
	// jqDeadline is for one expression on one object. It is Argo CD's default.
	jqDeadline = time.Second
	maxJQPaths = 1 << 20
)

// gojq's own errors quote the object, so none is passed on.
var (
	errJQCompile = errors.New("the jq expression does not compile: it uses a function, variable or module that is not available")
	errJQTimeout = fmt.Errorf("the jq expression ran for longer than %s", jqDeadline)
	errJQTooMany = fmt.Errorf("the jq expression selects more than %d paths", maxJQPaths)
	errJQNoPath  = errors.New("the jq expression computes a value, where it must select fields as in del(...)")
	errJQRaised  = errors.New("the jq expression raised an error")
)

// compileJQ returns a function that finds what del(expression) would delete.
func compileJQ(expression string) (ignoreFunc, error) {
	// Parsed alone first, so that a stray bracket cannot close path().
	if _, err := gojq.Parse(expression); err != nil {
		if syntax := new(gojq.ParseError); errors.As(err, &syntax) {
			return nil, fmt.Errorf("the jq expression has a syntax error near character %d", syntax.Offset)
		}
		return nil, errJQCompile
	}
	query, err := gojq.Parse("path(" + expression + "\n)")
	if err != nil {
		return nil, errors.New("the jq expression is empty, or is not one expression")
	}
	// With no options, gojq gives no access to the environment, inputs or modules.
	code, err := gojq.Compile(query)
	if err != nil {
		return nil, errJQCompile
	}
	return func(obj *unstructured.Unstructured) ([]string, error) { return runJQ(code, obj.Object) }, nil
}

func runJQ(code *gojq.Code, obj tree.Map) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), jqDeadline)
	defer cancel()
	var found []string
	for results := code.RunWithContext(ctx, forJQ(obj)); len(found) <= maxJQPaths; {
		result, more := results.Next()
		if !more {
			return found, nil
		}
		if err, failed := result.(error); failed {
			return nil, jqFailure(err)
		}
		steps, _ := result.([]any)
		found = append(found, followJQPath(obj, steps)...)
	}
	return nil, errJQTooMany
}

// jqFailure returns nil if the object merely lacks the shape that the
// expression expects. It then matches nothing, as in Argo CD.
func jqFailure(err error) error {
	var raised gojq.ValueError
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errJQTimeout
	case errors.As(err, &raised):
		return errJQRaised
	case strings.HasPrefix(err.Error(), "invalid path"): // gojq exports no type for it
		return errJQNoPath
	}
	return nil
}

// forJQ copies a tree with gojq's number types, since gojq cannot compare an int64.
func forJQ(value any) any {
	switch v := value.(type) {
	case tree.Map:
		out := make(tree.Map, len(v))
		for key, child := range v {
			out[key] = forJQ(child)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, child := range v {
			out[i] = forJQ(child)
		}
		return out
	case int64:
		if int64(int(v)) != v {
			return big.NewInt(v)
		}
		return int(v)
	}
	return value
}

// followJQPath turns one result of path() into rule paths, if it leads somewhere.
func followJQPath(obj tree.Map, steps []any) []string {
	at := cursor{value: obj}
	for _, step := range steps {
		var found bool
		switch step := step.(type) {
		case string:
			found = at.key(step)
		case tree.Map:
			found = at.slice(toIndex(step["start"], math.Floor, 0), toIndex(step["end"], math.Ceil, math.MaxInt))
		default:
			found = at.index(toIndex(step, math.Trunc, math.MaxInt))
		}
		if !found {
			return nil
		}
	}
	return at.covered()
}

func toIndex(number any, round func(float64) float64, otherwise int) int {
	switch n := number.(type) {
	case int:
		return n
	case float64:
		if !math.IsNaN(n) {
			return int(min(max(round(n), math.MinInt32), math.MaxInt32))
		}
	case *big.Int:
		return n.Sign() * math.MaxInt32
	}
	return otherwise
}
