package cel

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

var errAmbiguousAddress = errors.New("an address may have no zone, and may not be IPv4 mapped to IPv6")

func parseIP(s string) (netip.Addr, error) {
	address, err := netip.ParseAddr(s)
	if err == nil && (address.Zone() != "" || address.Is4In6()) {
		err = errAmbiguousAddress
	}
	return address, err
}

func parseCIDR(s string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(s)
	if err == nil && prefix.Addr().Is4In6() {
		err = errAmbiguousAddress
	}
	return prefix, err
}

func addressFunctions() []cel.EnvOption {
	ip := newOpaqueType("IP address", func(a, b netip.Addr) bool { return a == b })
	cidr := newOpaqueType("CIDR range", func(a, b netip.Prefix) bool { return a == b })
	is := func(name string, test func(netip.Addr) bool) cel.EnvOption {
		return ip.getter(name, cel.BoolType, func(a netip.Addr) any { return test(a) })
	}
	contains := func(args ...ref.Val) ref.Val {
		outer := args[0].Value().(netip.Prefix)
		switch inner := args[1].Value().(type) {
		case netip.Addr:
			return types.Bool(outer.Contains(inner))
		case netip.Prefix:
			return types.Bool(outer.Bits() <= inner.Bits() && outer.Overlaps(inner))
		}
		return args[1] // the error from parsing it
	}
	return slices.Concat(ip.parser("ip", "isIP", parseIP), cidr.parser("cidr", "isCIDR", parseCIDR), []cel.EnvOption{
		function("ip.isCanonical", cel.BoolType, func(args ...ref.Val) ref.Val {
			address, err := parseIP(text(args[0]))
			if err != nil {
				return ip.parsed(address, err)
			}
			return types.Bool(address.String() == text(args[0]))
		}, cel.StringType),
		ip.getter("family", cel.IntType, func(a netip.Addr) any {
			if a.Is4() {
				return 4
			}
			return 6
		}),
		is("isUnspecified", netip.Addr.IsUnspecified),
		is("isLoopback", netip.Addr.IsLoopback),
		is("isLinkLocalMulticast", netip.Addr.IsLinkLocalMulticast),
		is("isLinkLocalUnicast", netip.Addr.IsLinkLocalUnicast),
		is("isGlobalUnicast", netip.Addr.IsGlobalUnicast),
		function("string", cel.StringType, func(args ...ref.Val) ref.Val { return types.String(args[0].Value().(netip.Addr).String()) }, ip.Type),
		function("string", cel.StringType, func(args ...ref.Val) ref.Val { return types.String(args[0].Value().(netip.Prefix).String()) }, cidr.Type),
		cidr.getter("ip", ip.Type, func(p netip.Prefix) any { return ip.of(p.Addr()) }),
		cidr.getter("masked", cidr.Type, func(p netip.Prefix) any { return cidr.of(p.Masked()) }),
		cidr.getter("prefixLength", cel.IntType, func(p netip.Prefix) any { return p.Bits() }),
		method("containsIP", cel.BoolType, contains, cidr.Type, ip.Type),
		method("containsCIDR", cel.BoolType, contains, cidr.Type, cidr.Type),
		method("containsIP", cel.BoolType, func(args ...ref.Val) ref.Val {
			return contains(args[0], ip.parsed(parseIP(text(args[1]))))
		}, cidr.Type, cel.StringType),
		method("containsCIDR", cel.BoolType, func(args ...ref.Val) ref.Val {
			return contains(args[0], cidr.parsed(parseCIDR(text(args[1]))))
		}, cidr.Type, cel.StringType),
	})
}
