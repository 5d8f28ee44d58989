package strategy

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func resources() group {
	request := Type{Default: defaultDeviceCount, Unordered: []string{"tolerations"}}
	flatRequest := Type{Default: defaultFlatDeviceRequest, Unordered: request.Unordered}
	return group{
		types: map[string]Type{
			"ExactDeviceRequest":     request,
			"DeviceSubRequest":       request,
			"v1alpha3.DeviceRequest": flatRequest,
			"v1beta1.DeviceRequest":  flatRequest,
			"v1alpha3.Device":        {Default: defaultBasicDevice},
			"v1beta1.Device":         {Default: defaultBasicDevice},
		},
		kinds: map[string]Kind{
			"ResourceClaim":             {refuses: claimSpecRefuses},
			"ResourceClaimTemplate":     {refuses: claimSpecRefuses},
			"ResourcePoolStatusRequest": frozen("spec"),
			"ResourceSlice":             {Update: keepDeviceTaintTimes, fixed: []string{"spec.driver", "spec.nodeName", "spec.pool.name"}},
			"DeviceTaintRule":           {Update: keepRuleTaintTime},
			"v1alpha2.ResourceSlice":    frozen("driverName", "nodeName"),
		},
	}
}

// claimSpecRefuses lets a request gain a capacity, which is behind a feature
// gate: a server that has the gate off drops it and sees no change.
func claimSpecRefuses(c change) bool {
	isParameters := func(step paths.Step) bool { return step.Key == "parameters" }
	gainsCapacity := c.keyAt(len(c.Path)-1) == "capacity" && !slices.ContainsFunc(c.Path, isParameters) && c.Get(c.live, paths.Before) == nil
	return c.alters("spec") && (!gainsCapacity || c.running.Has(release.DRAConsumableCapacity))
}

func defaultDeviceCount(request tree.Map) tree.Map {
	request = fillZero(request, "allocationMode", "ExactCount")
	if tree.GetString(request, "allocationMode") != "ExactCount" {
		return request
	}
	return fillZero(request, "count", int64(1))
}

// defaultFlatDeviceRequest skips a request that only lists alternatives.
func defaultFlatDeviceRequest(request tree.Map) tree.Map {
	if tree.IsZero(request["deviceClassName"]) {
		return request
	}
	return defaultDeviceCount(request)
}

// defaultBasicDevice adds basic, as conversion from the storage version always does.
func defaultBasicDevice(device tree.Map) tree.Map {
	if device["basic"] != nil {
		return device
	}
	return tree.With(device, tree.Map{}, "basic")
}

// taintIdentity identifies a taint, ignoring timeAdded.
type taintIdentity struct{ device, key, value, effect string }

func identifyTaint(device string, taint any) taintIdentity {
	return taintIdentity{device, tree.GetString(taint, "key"), tree.GetString(taint, "value"), tree.GetString(taint, "effect")}
}

// keepRuleTaintTime fills an omitted timeAdded from live. The server would use its
// clock, which is not drift.
func keepRuleTaintTime(next, live tree.Map) tree.Map {
	taint, old := tree.GetMap(next, "spec", "taint"), tree.GetMap(live, "spec", "taint")
	if taint == nil || identifyTaint("", taint) != identifyTaint("", old) {
		return next
	}
	return tree.With(next, fill(taint, "timeAdded", old["timeAdded"]), "spec", "taint")
}

// keepDeviceTaintTimes does the same for the devices of a slice, whose taints
// are under basic in the earlier versions.
func keepDeviceTaintTimes(next, live tree.Map) tree.Map {
	times := map[taintIdentity]any{}
	for _, device := range tree.GetList(live, "spec", "devices") {
		for _, holder := range [...]any{device, tree.Get(device, "basic")} {
			for _, taint := range tree.GetList(holder, "taints") {
				times[identifyTaint(byName(device), taint)] = tree.Get(taint, "timeAdded")
			}
		}
	}
	return within(next, "spec", func(spec tree.Map) tree.Map {
		return eachItem(spec, "devices", func(device tree.Map) tree.Map {
			stamp := func(holder tree.Map) tree.Map {
				return eachItem(holder, "taints", func(taint tree.Map) tree.Map {
					return fill(taint, "timeAdded", times[identifyTaint(byName(device), taint)])
				})
			}
			return within(stamp(device), "basic", stamp)
		})
	})
}
