package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	// standardRelease is the one whose validation livediff follows.
	standardRelease = 34
	// Fields that are older than firstDated get no "since". The server defaults several of them from
	// others, so an object in canonical form does not show whether its manifest had them.
	firstDated = 29
)

// unenforced lists, by Go type and JSON name, what OpenAPI declares and a real server does not ask for.
var unenforced = []string{
	"CSINodeSpec.drivers required",
	"EndpointSlice.endpoints required",
	"ForZone.name required",
	"HTTPHeader.value required",
	"LimitRangeSpec.limits required",
	"PodFailurePolicy.rules required",
	"ScaleIOPersistentVolumeSource.secretRef required",
	"ScaleIOVolumeSource.secretRef required",
	"Sysctl.value required",
	"TokenRequest.audience required",
	// These allow fewer values than their Go types have. internal/apiserver/validate lists them.
	"MutatingWebhook.sideEffects enum",
	"ValidatingWebhook.sideEffects enum",
	"ServiceSpec.ipFamilies enum",
	"StorageClass.reclaimPolicy enum",
}

// constraints returns the text of constraints.txt, for the types in schemas that the standard release has.
func (h history) constraints(schemas string) ([]byte, error) {
	current := h[standardRelease-h[0].minor:]
	enums, err := current.enums()
	if err != nil {
		return nil, err
	}
	out := []byte(header)
	for _, id := range sortedKeys(current[0].Definitions) {
		parts := strings.Split(id, ".")
		group, version, goName := parts[len(parts)-3], parts[len(parts)-2], parts[len(parts)-1]
		name := group + "/" + version + "." + goName
		if !regexp.MustCompile(`\ntype\t` + regexp.QuoteMeta(name) + `\s`).MatchString(schemas) {
			continue
		}
		out = fmt.Appendf(out, "type\t%s\n", name)
		lives := h.fieldLives(id)
		for _, field := range sortedKeys(lives) {
			var attributes []string
			add := func(attribute string, applies bool) {
				key, _, _ := strings.Cut(attribute, "=")
				if applies && !slices.Contains(unenforced, goName+"."+field+" "+key) {
					attributes = append(attributes, attribute)
				}
			}
			p, values, life := current[0].Definitions[id].Properties[field], enums[name+"."+field], lives[field]
			add("required", current.requires(id, field))
			add("int32", p.Format == "int32" || (p.Items != nil && p.Items.Format == "int32"))
			add("enum="+strings.Join(values, ","), len(values) > 0 && life.since <= standardRelease)
			add(fmt.Sprint("since=", life.since), life.since >= firstDated)
			add(fmt.Sprint("until=", life.until), life.until != 0)
			if len(attributes) > 0 {
				out = fmt.Appendf(out, "\t%s\t%s\n", field, strings.Join(attributes, "\t"))
			}
		}
	}
	return out, nil
}

// life holds the first and the last release with a field. 0 means the same as its type.
type life struct{ since, until int }

func (h history) fieldLives(id string) map[string]life {
	lives := map[string]life{}
	for _, spec := range h {
		definition, has := spec.Definitions[id]
		if !has {
			continue
		}
		isNewType := len(lives) == 0
		for field, l := range lives {
			if _, kept := definition.Properties[field]; !kept && l.until == 0 {
				lives[field] = life{l.since, spec.minor - 1}
			}
		}
		for field := range definition.Properties {
			l, known := lives[field]
			if !known && !isNewType {
				l.since = spec.minor
			}
			lives[field] = life{since: l.since}
		}
	}
	return lives
}

// requires reports whether every release that has a type requires the field.
func (h history) requires(id, field string) bool {
	return !slices.ContainsFunc(h, func(spec published) bool {
		definition, has := spec.Definitions[id]
		return has && !slices.Contains(definition.Required, field)
	})
}

// The lines of generated Go that open a type, open a field, and list its values. swagger.json leaves enums out.
var enumSource = regexp.MustCompile(`(?m)^(?:func schema_\w*_([a-z]+)_(v[a-z0-9]+)_(\w+)\(|\t{5}"([^"]+)": \{$|\t+Enum: +\[\]interface\{\}\{"(.*)"\})`)

// enums returns the values of fields such as "core/v1.Toleration.operator". One that a later release adds reads "Lt@35".
func (h history) enums() (map[string][]string, error) {
	enums := map[string][]string{}
	for _, spec := range h {
		text, err := os.ReadFile(filepath.Join(spec.dir, "pkg/generated/openapi/zz_generated.openapi.go"))
		if err != nil {
			return nil, err
		}
		var goType, field string
		for _, match := range enumSource.FindAllStringSubmatch(string(text), -1) {
			switch {
			case match[1] != "":
				goType = match[1] + "/" + match[2] + "." + match[3]
			case match[4] != "":
				field = goType + "." + match[4]
			default:
				enums[field] = withValues(enums[field], strings.Split(match[5], `", "`), spec.minor)
			}
		}
	}
	return enums, nil
}

func withValues(known, values []string, release int) []string {
	if len(known) == 0 {
		return values
	}
	for _, value := range values {
		if !slices.ContainsFunc(known, func(k string) bool { return k == value || strings.HasPrefix(k, value+"@") }) {
			known = append(known, fmt.Sprintf("%s@%d", value, release))
		}
	}
	return known
}
