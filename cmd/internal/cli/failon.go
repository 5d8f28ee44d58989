package cli

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/diff"
)

func isRefused(r *diff.Result) bool { return len(r.Refusals()) > 0 }

func parseFailOn(values []string) (diff.FailOn, error) {
	if values == nil {
		return diff.DefaultFailOn, nil
	}
	failOn, err := diff.ParseFailOn(strings.Join(values, ","))
	if err != nil {
		return 0, fmt.Errorf("unknown --fail-on %w", err)
	}
	return failOn, nil
}
