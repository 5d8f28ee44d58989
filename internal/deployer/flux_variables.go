package deployer

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// fluxVariables is a Kustomization's postBuild, with the values of its sources.
type fluxVariables struct {
	byName map[string]fluxVariable
	// lack names a source that could not be read, which may set any other variable.
	lack string
	// lacksSecret says that the live value of a field with such a variable may be a Secret's.
	lacksSecret bool
	// owner is the Kustomization's title.
	owner string
}

type fluxVariable struct {
	value    string
	isSecret bool
	// lack says why the value is not known, if it is not.
	lack string
}

// readVariables lets a later source override an earlier one, and substitute override them all.
func (k *kustomization) readVariables(postBuild specField, dump *fluxDump) {
	v := &fluxVariables{byName: map[string]fluxVariable{}, owner: k.title()}
	var malformed error
	whole := postBuild
	postBuild.err = &malformed
	for _, from := range postBuild.at("substituteFrom").items() {
		id := object.ID{Kind: from.at("kind").oneOf("ConfigMap", "Secret"), Namespace: k.Namespace, Name: from.text("name")}
		if id.Name == "" {
			from.at("name").malformed("a name")
		}
		source, isListed := dump.source(id)
		switch isOptional := valueOf[bool](from.at("optional")); {
		case source != nil:
			v.addSource(source)
		case !isListed:
			v.lose("the dump lacks " + id.String())
			v.lacksSecret = v.lacksSecret || id.Kind == "Secret"
		case !isOptional && malformed == nil:
			v.lose(id.String() + " does not exist")
			k.failure = []apiserver.Refusal{{Reason: apiserver.Invalid, Message: "Flux substitutes from " + id.String() + ", which does not exist: create it first, or mark it optional"}}
		}
	}
	inline := postBuild.at("substitute").texts()
	strategy := postBuild.at("substituteStrategy")
	always := strategy.value != nil && strategy.oneOf("WithVariables", "Always") == "Always"
	if whole.report(malformed); malformed != nil {
		v.lose(k.title() + " is malformed")
	}
	for name, value := range inline {
		v.byName[name] = fluxVariable{value: value}
	}
	for _, name := range slices.Sorted(maps.Keys(v.byName)) {
		if k.failure == nil && len(validation.IsCIdentifier(name)) > 0 {
			k.failure = []apiserver.Refusal{{Reason: apiserver.Invalid, Message: "Flux fails on the variable " + name + ": a name may have only letters, digits and _, and no digit first"}}
		}
	}
	if len(v.byName) > 0 || v.lack != "" || always {
		k.variables = v
	}
}

// lose forgets the values so far, which a source that cannot be read may override.
func (v *fluxVariables) lose(why string) {
	clear(v.byName)
	v.lack = why
}

func (v *fluxVariables) addSource(source *object.Object) {
	add := func(field string, isEncoded bool) {
		data, _ := tree.Coerce(source.Root[field]) // what is no map has no variables
		for name, value := range tree.GetMap(data) {
			text, isText := value.(string)
			if isEncoded {
				decoded, err := base64.StdEncoding.DecodeString(text)
				text, isText = string(decoded), isText && err == nil
			}
			variable := fluxVariable{value: text, isSecret: source.IsSecret()}
			if !isText || tree.IsPlaceholder(value) {
				variable.lack = "its value in " + source.String() + " is masked or malformed"
			}
			v.byName[name] = variable
		}
	}
	if add("data", source.IsSecret()); source.IsSecret() {
		add("stringData", false)
	}
}

// lookUp finds a variable for an expression with this operator.
func (v *fluxVariables) lookUp(name, operator string) fluxVariable {
	variable, isSet := v.byName[name]
	hasDefault := strings.ContainsAny(operator, "=-+?")
	switch {
	case isSet:
		variable.value = strings.ReplaceAll(variable.value, "\n", "")
	case v.lack != "":
		variable.lack, variable.isSecret = v.lack, v.lacksSecret
	case !hasDefault:
		variable.lack = v.owner + " does not set it, on which kustomize-controller fails from 1.9"
	}
	return variable
}
