package validate

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

// Older fields take addresses with leading zeros, and ranges with host bits, unless a
// feature gate is on. Newer ones ask for the canonical spelling.
var (
	ipAddress = format{func(s string) bool { return netutils.ParseIPSloppy(s) != nil }, "an IP address"}
	ipRange   = format{
		func(s string) bool { return netutils.IPFamilyOfCIDRString(s) != netutils.IPFamilyUnknown },
		"a range like 10.0.0.0/8 or 2001:db8::/64",
	}
	unambiguousAddress = format{
		func(s string) bool { return len(validation.IsValidIPForLegacyField(nil, s, true, nil)) == 0 },
		"an IP address without leading zeros, and no IPv4 address written as IPv6",
	}
	unambiguousRange = format{
		func(s string) bool { return len(validation.IsValidCIDRForLegacyField(nil, s, true, nil)) == 0 },
		"a range like 10.0.0.0/8 or 2001:db8::/64, without leading zeros or host bits",
	}
	canonicalAddress = checkedAsField(validation.IsValidIP, "an IP address in its shortest, lower-case spelling")
	canonicalRange   = checkedAsField(validation.IsValidCIDR, "a range like 10.0.0.0/8 or 2001:db8::/64, in its shortest spelling and without host bits")
	routableAddress  = format{func(s string) bool {
		ip := netutils.ParseIPSloppy(s)
		return ip != nil && !ip.IsUnspecified() && !ip.IsLoopback() && !ip.IsLinkLocalUnicast() && !ip.IsLinkLocalMulticast()
	}, "an IP address that is not unspecified, loopback or link-local"}
)

func strictAddress() rule { return ifOn(release.StrictIPCIDRValidation, unambiguousAddress) }

func legacyAddress() rule { return all{ipAddress, strictAddress()} }

func legacyRange() rule { return all{ipRange, ifOn(release.StrictIPCIDRValidation, unambiguousRange)} }

// familyOf takes an address or a range, and returns "IPv4", "IPv6" or "".
func familyOf(v any) string {
	address, _, _ := strings.Cut(tree.GetString(v), "/")
	if family := netutils.IPFamilyOfString(address); family != netutils.IPFamilyUnknown {
		return "IPv" + string(family)
	}
	return ""
}

// onePerFamily is for a list of addresses or ranges.
func onePerFamily(p *place) {
	items := p.list()
	p.refuseIf(len(items) > 2 || len(items) == 2 && familyOf(items[0]) == familyOf(items[1]), Invalid, "may have one IPv4 and one IPv6 item")
}
