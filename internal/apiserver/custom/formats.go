package custom

import (
	"strings"

	"k8s.io/kube-openapi/pkg/validation/strfmt"
)

// formats describes the string formats that the server checks, by name without dashes.
var formats = map[string]string{
	"bsonobjectid": "a BSON object ID",
	"byte":         "base64",
	"cidr":         "a CIDR range, such as 10.0.0.0/8",
	"creditcard":   "a credit card number",
	"date":         "a date, such as 2006-01-02",
	"datetime":     "an RFC 3339 time, such as 2006-01-02T15:04:05Z",
	"duration":     "a duration, such as 90s",
	"email":        "an email address",
	"hexcolor":     "a colour, such as #ff8800",
	"hostname":     "a host name",
	"ipv4":         "an IPv4 address",
	"ipv6":         "an IPv6 address",
	"isbn":         "an ISBN",
	"isbn10":       "an ISBN-10",
	"isbn13":       "an ISBN-13",
	"mac":          "a MAC address",
	"rgbcolor":     "a colour, such as rgb(255,136,0)",
	"ssn":          "a US social security number",
	"uri":          "an absolute URI or path",
	"uuid":         "a UUID",
	"uuid3":        "a version 3 UUID",
	"uuid4":        "a version 4 UUID",
	"uuid5":        "a version 5 UUID",
}

func hasFormat(text, format string) (want string, fits bool) {
	name := strings.ReplaceAll(format, "-", "")
	want, checked := formats[name]
	return want, !checked || strfmt.Default.Validates(name, text)
}
