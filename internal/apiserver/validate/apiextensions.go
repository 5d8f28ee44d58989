package validate

import (
	"crypto/x509"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
)

const approvalAnnotation = "api-approved.kubernetes.io"

func apiextensions() group {
	jsonPath, kind := startingWith("."), letterLabel.anyCase()
	printable := format{func(s string) bool {
		return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) })
	}, "printable text"}
	return group{
		"CustomResourceDefinition": all{joinedName("spec.names.plural", "spec.group"), check(checkApproval)},
		"CustomResourceDefinitionSpec": all{
			fields{
				"group":    all{subdomain, pattern(`\.`, "a domain with at least one dot")},
				"scope":    enum{"Namespaced", "Cluster"},
				"versions": all{unique{"name"}, check(checkStorageVersions)},
			},
			notTrue("preserveUnknownFields"),
		},
		"CustomResourceDefinitionNames": all{
			fields{"plural": letterLabel, "singular": letterLabel, "kind": kind, "listKind": kind, "shortNames": each(letterLabel), "categories": each(letterLabel)},
			check(func(names *place) {
				names.at("listKind").refuseIf(names.has("kind") && names.text("kind") == names.text("listKind"), Invalid, "must differ from kind")
			}),
		},
		"CustomResourceDefinitionVersion": all{
			requiredAt("schema", "openAPIV3Schema"),
			fields{"name": letterLabel, "deprecationWarning": all{printable, maxLength(256)}, "selectableFields": all{maxItems(8), unique{"jsonPath"}}},
			unless("deprecated", true, forbidden{"deprecationWarning"}),
			check(checkSelectableFields), rootSchema(),
		},
		"CustomResourceColumnDefinition": fields{
			"type": enum{"integer", "number", "string", "boolean", "date"}, "jsonPath": jsonPath,
			"format": enum{"int32", "int64", "float", "double", "byte", "date", "date-time", "password"},
		},
		"CustomResourceSubresourceScale": fields{
			"specReplicasPath": startingWith(".spec."), "statusReplicasPath": startingWith(".status."),
			"labelSelectorPath": startingWith(".spec.", ".status.").or(""),
		},
		"CustomResourceConversion": union("strategy", map[string]string{"Webhook": "webhook", "None": ""}),
		"WebhookConversion":        all{required{"clientConfig"}, fields{"conversionReviewVersions": reviewVersions()}},
		"WebhookClientConfig":      all{webhookClient(), since(31, fields{"caBundle": check(checkConversionBundle)})},
		"ServiceReference":         webhookService(),
		// rootSchema walks it, since what is allowed in a schema depends on where it stands.
		"CustomResourceValidation": unchecked("openAPIV3Schema"),
	}
}

// joinedName asks that an object's name be two of its fields, joined by a dot.
func joinedName(first, second string) check {
	return func(object *place) {
		want := object.text(strings.Split(first, ".")...) + "." + object.text(strings.Split(second, ".")...)
		object.at("metadata", "name").refuseIf(object.objectName() != want, Invalid, "must be "+first+", a dot, and "+second)
	}
}

func checkApproval(crd *place) {
	if !isUnder(crd.text("spec", "group"), "k8s.io", "kubernetes.io") {
		return
	}
	approval := crd.at("metadata", "annotations", approvalAnnotation)
	link, err := url.ParseRequestURI(approval.text())
	if isLink := err == nil && link.Host != "" && link.Scheme != ""; !isLink && !strings.HasPrefix(approval.text(), "unapproved") {
		approval.refuse(Required, `a group under k8s.io or kubernetes.io needs this annotation: the URL of its approval, or "unapproved"`)
	}
}

func checkStorageVersions(versions *place) {
	storages := 0
	for version := range versions.items() {
		if version.isTrue("storage") {
			storages++
		}
	}
	versions.refuseIf(storages != 1, Invalid, "exactly one version must have storage: true")
	names := setOf(versions.parent.list("versions"), "name")
	if slices.ContainsFunc(tree.GetList(versions.OldStatus, "storedVersions"), func(name any) bool { return !names[tree.GetString(name)] }) {
		versions.refuse(Forbidden, "must keep every version in status.storedVersions: migrate the stored objects, and remove the version there first")
	}
}

// checkConversionBundle keeps a placeholder from replacing the bundle, or the lack of one, of a CRD that is in use.
func checkConversionBundle(bundle *place) {
	isEstablished := strategy.HasCondition(bundle.OldStatus, "Established")
	hasCertificate := encoded(func(text []byte) bool { return x509.NewCertPool().AppendCertsFromPEM(text) })
	if old := tree.GetString(bundle.in(bundle.Old)); isEstablished && (old == "" || hasCertificate(old)) {
		format{hasCertificate, "certificates in PEM once the CRD is established: leave a placeholder out"}.apply(bundle)
	}
}

func checkSelectableFields(version *place) {
	for selectable := range version.items("selectableFields") {
		path := selectable.at("jsonPath")
		field, isKnown := schemaAt(version.get("schema", "openAPIV3Schema"), path.text())
		isScalar := slices.Contains([]string{"string", "boolean", "integer"}, tree.GetString(field, "type"))
		path.refuseIf(isKnown && !isScalar || strings.HasPrefix(path.text(), ".metadata."), Invalid,
			"must be a path like .spec.color to a string, boolean or integer in the schema, outside metadata")
	}
}

// schemaAt follows a path like .spec.color, and returns nil if it leads nowhere.
// It does not know the answer for a path with brackets.
func schemaAt(schema any, path string) (field any, isKnown bool) {
	steps := strings.Split(path, ".")
	if strings.ContainsAny(path, "[]'") || steps[0] != "" {
		return nil, !strings.ContainsAny(path, "[]'")
	}
	for _, step := range steps[1:] {
		schema = propertyOf(schema, step)
	}
	return schema, true
}

// propertyOf returns the schema of an object's field, or nil.
func propertyOf(schema any, name string) any {
	if property := tree.Get(schema, "properties", name); property != nil {
		return property
	}
	return tree.Get(schema, "additionalProperties")
}
