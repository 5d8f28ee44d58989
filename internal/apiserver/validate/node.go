package validate

func node() group {
	return group{
		"RuntimeClass": fields{"handler": dnsLabel},
		"Overhead":     fields{"podFixed": containerResources()},
		"Scheduling":   fields{"nodeSelector": labels(), "tolerations": unique{"key", "operator", "value", "effect"}},
	}
}
