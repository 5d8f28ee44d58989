package validate

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"
)

const ingressClassAnnotation = "kubernetes.io/ingress.class"

func networking() group {
	host := format{func(s string) bool { return isSubdomain(s) || len(validation.IsWildcardDNS1123Subdomain(s)) == 0 },
		"a host name in lower case, without a scheme or port, which may start with '*.'"}
	cleanPath := all{required{"path"}, fields{"path": format{isCleanPath, "free of '//', '.' and '..' segments and encoded slashes"}}}
	reference := fields{"apiGroup": subdomain, "kind": pathSegment, "name": pathSegment}
	return group{
		"Ingress":     onCreate(check(checkIngressClass)),
		"IngressSpec": all{atLeastOne{"rules", "defaultBackend"}, fields{"ingressClassName": subdomain}},
		"IngressTLS":  fields{"hosts": each(host), "secretName": subdomain},
		"IngressRule": fields{"host": all{host, format{func(s string) bool { return !ipAddress.accepts(s) }, "a name, not an IP address"}}},
		"HTTPIngressPath": all{
			fields{"path": startingWith("/")}, when("pathType", "Exact", cleanPath), when("pathType", "Prefix", cleanPath),
		},
		"IngressBackend":        all{exactlyOne("service", "resource"), fields{"resource": reference}},
		"IngressServiceBackend": fields{"name": check(func(name *place) { serviceName(name.review).apply(name) })},
		"ServiceBackendPort":    all{exactlyOne("number", "name"), fields{"number": portNumber, "name": portName}},

		"IngressClassSpec": all{required{"controller"}, fields{"controller": all{domainPath, maxLength(250)}}},
		"IngressClassParametersReference": all{
			reference, fields{"namespace": dnsLabel}, union("scope", map[string]string{"Namespace": "namespace", "Cluster": ""}),
		},

		"NetworkPolicySpec": fields{"policyTypes": maxItems(2)},
		"NetworkPolicyPort": all{
			fields{"port": portNumberOrName(), "endPort": portNumber}, notAbove("port", "endPort"),
			provided(func(p *place) bool { _, isNumber := p.integer("port"); return !isNumber }, "unless port is a number", forbidden{"endPort"}),
		},
		"NetworkPolicyPeer": all{atLeastOne{"podSelector", "namespaceSelector", "ipBlock"}, with("ipBlock", forbidden{"podSelector", "namespaceSelector"})},
		"IPBlock":           all{fields{"cidr": legacyRange(), "except": each(legacyRange())}, check(checkExceptions)},

		"ParentReference": fields{"group": subdomain, "resource": pathSegment, "namespace": pathSegment, "name": pathSegment},
		"ServiceCIDRSpec": all{required{"cidrs"}, fields{"cidrs": all{each(canonicalRange), check(onePerFamily)}}},
	}
}

func isCleanPath(path string) bool {
	return !strings.Contains(path, "//") && !strings.Contains(strings.ToLower(path), "%2f") &&
		!strings.Contains(path+"/", "/./") && hasNoBacksteps(path)
}

func checkIngressClass(ingress *place) {
	annotation, class := ingress.at("metadata", "annotations", ingressClassAnnotation), ingress.at("spec", "ingressClassName")
	annotation.refuseIf(annotation.value != nil && class.has() && annotation.text() != class.text(), Invalid, "must equal spec.ingressClassName")
}

func checkExceptions(block *place) {
	_, whole, err := netutils.ParseCIDRSloppy(block.text("cidr"))
	if err != nil {
		return
	}
	wholeBits, _ := whole.Mask.Size()
	for exception := range block.items("except") {
		if _, part, err := netutils.ParseCIDRSloppy(exception.text()); err == nil {
			bits, _ := part.Mask.Size()
			exception.refuseIf(!whole.Contains(part.IP) || bits <= wholeBits, Invalid, "must be a smaller range inside cidr")
		}
	}
}
