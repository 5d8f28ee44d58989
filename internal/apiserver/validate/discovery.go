package validate

import (
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver/release"
)

func discovery() group {
	addresses := func(rules ...rule) rule { return fields{"endpoints": each(fields{"addresses": each(rules...)})} }
	inFamily := func(family string, rules ...rule) rule {
		ofFamily := format{func(s string) bool { return familyOf(s) == family }, "an " + family + " address"}
		return when("addressType", family, addresses(routableAddress, strictAddress(), ofFamily, all(rules)))
	}
	domain := checkedAsField(validation.IsFullyQualifiedDomainName, "a lower-case domain with at least one dot")
	hints := all{maxItems(8), unique{"name"}}
	return group{
		"EndpointSlice": all{
			fields{"endpoints": maxItems(1000), "ports": all{maxItems(20000), unique{"name"}}},
			inFamily("IPv4"), inFamily("IPv6", since(33, canonicalAddress)), when("addressType", "FQDN", addresses(domain)),
		},
		"Endpoint":     fields{"addresses": maxItems(100), "hostname": dnsLabel, "nodeName": subdomain},
		"EndpointPort": fields{"name": dnsLabel.or(""), "appProtocol": qualifiedName},
		"EndpointHints": all{
			uncheckedWithout(release.PreferSameTrafficDistribution, "forNodes"),
			fields{"forZones": hints, "forNodes": gated(release.PreferSameTrafficDistribution, hints)},
		},
		"ForZone": fields{"name": labelValue},
		"ForNode": fields{"name": subdomain},
	}
}
