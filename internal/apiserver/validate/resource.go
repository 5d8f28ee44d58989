package validate

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

const (
	maxDeviceListItems   = 32
	maxDeviceConfigBytes = 10 << 10
)

// resources is the group resource.k8s.io, for dynamic resource allocation.
func resources() group {
	short := maxItems(maxDeviceListItems)
	request := all{
		passOver(func(field *place) bool {
			return field.key == "tolerations" && !keptWith(release.DRADeviceTaints)(field)
		}),
		uncheckedWithout(release.DRAConsumableCapacity, "capacity"), fields{"name": dnsLabel, "deviceClassName": subdomain, "selectors": short},
		when("allocationMode", "All", forbidden{"count"}), when("allocationMode", "ExactCount", fields{"count": positive}),
	}
	identifier := pattern(`^[A-Za-z_]\w{0,31}$`, "")
	attributeName := format{func(s string) bool {
		parts := strings.Split(s, "/")
		return len(parts) > 2 || identifier.accepts(parts[len(parts)-1]) && (len(parts) == 1 || driverName.accepts(parts[0]))
	}, "an identifier of at most 32 letters, digits and '_', after an optional domain and '/'"}
	qualifiedAttribute := all{attributeName, pattern(`/`, "a name with a domain, like example.com/model")}
	properties := fields{"attributes": all{short, attributeName.keys()}, "capacity": all{short, attributeName.keys()}}
	device := expression{"device": objectWith("driver", "attributes", "capacity", "allowMultipleAllocations")}
	poolName := format{func(s string) bool { return isSubdomain(strings.ReplaceAll(s, "/", ".")) }, "at most 253 characters: lower-case domains joined by '/'"}
	partitions, taints := uncheckedWithout(release.DRAPartitionableDevices, "consumesCounters", "nodeSelector"), uncheckedWithout(release.DRADeviceTaints, "taints")
	alternativeRequests := fields{"name": dnsLabel, "firstAvailable": all{maxItems(8), unique{"name"}}}
	// In v1beta1, any of these makes an exact request.
	flatAlternatives := with("firstAvailable",
		forbidden{"selectors", "allocationMode", "count", "adminAccess", "tolerations", "capacity"}, noEmpty{"selectors", "tolerations"})
	return group{
		"ResourceClaimTemplateSpec": fields{"metadata": templateMetadata()},
		"DeviceClaim":               all{fields{"requests": all{short, unique{"name"}}, "constraints": short, "config": short}, check(checkRequestNames)},
		"DeviceRequest":             all{alternativeRequests, exactlyOne("exactly", "firstAvailable")},
		"v1beta1.DeviceRequest":     append(all{alternativeRequests, exactlyOne("deviceClassName", "firstAvailable"), flatAlternatives}, request...),
		"ExactDeviceRequest":        request,
		"DeviceSubRequest":          request,
		"DeviceToleration": all{
			fields{"key": qualifiedName}, when("operator", "Exists", forbidden{"value"}), when("operator", "Equal", fields{"value": labelValue}),
		},
		"DeviceConstraint": all{
			atLeastOne{"matchAttribute", "distinctAttribute"},
			fields{"requests": unique{}, "matchAttribute": qualifiedAttribute},
			onlyIf(keptWith(release.DRAConsumableCapacity), without("matchAttribute", fields{"distinctAttribute": qualifiedAttribute})),
		},
		"DeviceClaimConfiguration": all{required{"opaque"}, fields{"requests": unique{}}},
		"DeviceClassSpec":          fields{"selectors": short, "config": short},
		"DeviceClassConfiguration": required{"opaque"},
		"DeviceSelector":           required{"cel"},
		"CELDeviceSelector":        fields{"expression": all{maxLength(maxDeviceConfigBytes), device.condition()}},
		"OpaqueDeviceConfiguration": fields{"driver": driverName, "parameters": all{check(checkIsObject), check(func(p *place) {
			p.refuseIf(len(tree.AppendJSON(nil, p.value)) > maxDeviceConfigBytes, TooLarge, "may be at most 10 KiB as JSON")
		})}},

		"ResourceSliceSpec": all{
			uncheckedWithout(release.DRAPartitionableDevices, "sharedCounters"), atMostOne{"nodeName", "nodeSelector", "allNodes"},
			atLeastOne{"nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"},
			fields{
				"driver": driverName, "nodeName": subdomain, "nodeSelector": fields{"nodeSelectorTerms": maxItems(1)},
				"devices": all{maxItems(128), unique{"name"}}, "allNodes": check(checkNotFalse),
			},
		},
		"ResourcePool": fields{
			"name":       poolName,
			"generation": nonNegative, "resourceSliceCount": positive,
		},
		"Device":              all{partitions, taints, fields{"name": dnsLabel}, properties},
		"DeviceTaintSelector": fields{"driver": driverName, "pool": poolName, "device": dnsLabel, "deviceClassName": subdomain, "selectors": each(required{"cel"})},
		"DeviceTaint":         fields{"key": qualifiedName, "value": labelValue},
		"v1beta1.Device":      fields{"name": dnsLabel},
		"BasicDevice":         all{partitions, taints, properties},
		"DeviceCapacity":      uncheckedWithout(release.DRAConsumableCapacity, "requestPolicy"),
		"DeviceAttribute": all{
			atMostOne{"int", "bool", "string", "version"}, atLeastOne{"int", "bool", "string", "version", "ints", "bools", "strings", "versions"},
			fields{"string": maxLength(64), "version": all{maxLength(64), semanticVersion()}},
		},
	}
}

// keptWith is for the fields that need a gate, except in 1.34, which fails to drop them.
func keptWith(gate *release.Gate) func(*place) bool {
	return func(p *place) bool { return p.Release.Is(34) || p.Release.Has(gate) }
}

func checkRequestNames(claim *place) {
	names := setOf(claim.list("requests"), "name")
	for request := range claim.items("requests") {
		for alternative := range setOf(request.list("firstAvailable"), "name") {
			names[request.text("name")+"/"+alternative] = true
		}
	}
	for _, list := range [...]string{"constraints", "config"} {
		for item := range claim.items(list) {
			for name := range item.items("requests") {
				name.refuseIf(!names[name.text()], NotFound, "must name one of the claim's requests")
			}
		}
	}
}
