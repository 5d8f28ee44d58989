package merge

import "github.com/livediff/livediff/internal/tree"

// TwoWay merges as client-side Helm does for a custom resource: it sends only what
// differs between last and the manifest, and so never undoes an edit to the rest.
func TwoWay(in Input, last tree.Map) Outcome {
	return Outcome{Merged: twoWay(in.Desired, last, in.Live)}
}

func twoWay(desired, last, live tree.Map) tree.Map {
	edit := tree.Edit{Map: live}
	for key, want := range desired {
		had, recorded := last[key]
		fields, isMap := want.(tree.Map)
		have, haveMap := live[key].(tree.Map)
		switch {
		case recorded && tree.Equal(want, had):
		case want == nil:
			edit.Delete(key)
		case isMap && haveMap:
			if merged := twoWay(fields, tree.GetMap(had), have); !tree.SameMap(merged, have) {
				edit.Set(key, merged)
			}
		case isMap:
			edit.Set(key, twoWay(fields, tree.GetMap(had), tree.Map{}))
		case !tree.Equal(want, live[key]):
			edit.Set(key, WithoutNulls(want))
		}
	}
	deleteAllBut(&edit, last, desired)
	return edit.Map
}
