package strategy

import (
	"testing"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func TestAClaimMayGainOnlyAGatedCapacity(t *testing.T) {
	refuses := KindOf("resource/v1.ResourceClaim").Refuses
	request := tree.Map{"spec": tree.Map{"exactly": tree.Map{"capacity": tree.Map{}}}}
	for _, c := range []struct {
		change paths.Path
		live   tree.Map
		want   bool
	}{
		{paths.Of("spec", "exactly", "capacity"), nil, false},
		{paths.Of("spec", "exactly", "capacity"), request, true},
		{paths.Of("spec", "exactly", "count"), nil, true},
		{paths.Of("spec", "opaque", "parameters", "capacity"), nil, true},
	} {
		if got := refuses(c.change, nil, c.live, nil, release.Release{}); got != c.want {
			t.Errorf("%s from %v: got %t", c.change, c.live, got)
		}
	}
}
