package admission

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	servercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/library"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/celenv"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// expression is one of a policy's, compiled or not.
type expression struct {
	text string
	// place is its path in the policy, and reads the field of the object that it is about, if there is just one.
	place, reads paths.Path
	program      *celenv.Program
	result       *cel.Type
	// err says why there is no program.
	err           error
	lacksFunction bool
}

// programs is a compiled policy. Each list follows that of its spec.
type programs struct {
	variables, conditions, validations, messages, annotations, mutations []*expression
	variablesType                                                        *servercel.DeclType
}

func (p *policy) compile() *programs {
	out := &programs{variablesType: servercel.NewObjectType("kubernetes.variables", map[string]*servercel.DeclField{})}
	env, envErr := sharedEnv()
	if p.ParamKind != nil {
		env, envErr = paramsEnv()
	}
	add := func(to *[]*expression, list, field, text string, results ...*cel.Type) *expression {
		place := append(paths.Of("spec", list), paths.Item(len(*to)))
		e := &expression{text: text, place: append(place, paths.Of(strings.Split(field, ".")...)...), result: cel.DynType}
		if envErr != nil {
			e.err = undecided(envErr.Error())
		} else if text != "" || field != "messageExpression" {
			e.err = e.compile(env, results)
		}
		*to = append(*to, e)
		return e
	}
	for _, condition := range p.MatchConditions {
		add(&out.conditions, "matchConditions", "expression", condition.Expression, cel.BoolType)
	}
	if len(p.Variables) > 0 && envErr == nil {
		env, envErr = declare(env, map[string]*servercel.DeclType{"variables": out.variablesType})
	}
	for _, variable := range p.Variables {
		// Each sees those before it.
		e := add(&out.variables, "variables", "expression", variable.Expression)
		out.variablesType.Fields[variable.Name] = servercel.NewDeclField(variable.Name, declType(e.result, maxTypeDepth), true, nil, nil)
	}
	for _, validation := range p.Validations {
		add(&out.validations, "validations", "expression", validation.Expression, cel.BoolType)
		add(&out.messages, "validations", "messageExpression", validation.MessageExpression, cel.StringType)
	}
	for _, annotation := range p.AuditAnnotations {
		add(&out.annotations, "auditAnnotations", "valueExpression", annotation.ValueExpression, cel.StringType, cel.NullType)
	}
	if len(p.Mutations) > 0 && envErr == nil {
		env, envErr = env.Extend(common.ResolverEnvOption(&patchTypes{}), library.JSONPatch())
	}
	for _, mutation := range p.Mutations {
		if mutation.PatchType == "JSONPatch" {
			add(&out.mutations, "mutations", "jsonPatch.expression", mutation.JSONPatch.Expression, cel.ListType(cel.ObjectType("JSONPatch")))
		} else {
			add(&out.mutations, "mutations", "applyConfiguration.expression", mutation.ApplyConfiguration.Expression, cel.ObjectType("Object"))
		}
	}
	return out
}

func (e *expression) compile(env *cel.Env, results []*cel.Type) error {
	parsed, err := celenv.Parse(env, e.text)
	if err != nil {
		return err
	}
	if !celenv.IsCheckable(parsed) {
		return undecided("it is too large for livediff to compile")
	}
	e.reads, e.lacksFunction = fieldRead(parsed), celenv.LacksFunction(env, parsed)
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return errors.New(strings.TrimSuffix(issues.Errors()[0].Message, " (in container '')"))
	}
	if e.result = checked.OutputType(); results != nil && !slices.ContainsFunc(results, e.result.IsExactType) {
		return fmt.Errorf("its type must be %s, and is %s", results[0], e.result)
	}
	if celenv.LacksFunction(celenv.Base(), checked) || slices.ContainsFunc(celenv.Nodes(checked), func(e ast.Expr) bool { return e.Kind() == ast.StructKind }) {
		e.program, err = celenv.NewProgram(env, checked)
	} else {
		e.program, err = celenv.NewFastProgram(env, checked)
	}
	return err
}

// problem returns why a server of this release could not run the expression, or nil.
func (e *expression) problem(running release.Release) error {
	switch {
	case e.err == nil || isUndecided(e.err):
		return e.err
	case e.lacksFunction && celenv.MayHaveMoreFunctions(running):
		return undecided(fmt.Sprintf("it calls a function that Kubernetes 1.%d lacks", celenv.Release))
	}
	return fmt.Errorf("it does not compile: %w", e.err)
}

// checkCompiles refuses a policy that gains an expression which does not compile.
func (r *review) checkCompiles() {
	if r.ID.Group != admit.Group || !strings.HasSuffix(r.ID.Kind, "AdmissionPolicy") || tree.Equal(r.object["spec"], r.OldObject["spec"]) {
		return
	}
	p := readPolicy(r.ID.Kind, r.object)
	if p.isMalformed {
		return
	}
	c := p.compiled()
	for _, e := range slices.Concat(c.variables, c.conditions, c.validations, c.messages, c.annotations, c.mutations) {
		switch err := e.problem(r.Release); {
		case err == nil || e.place.Get(r.OldObject, paths.After) == e.text:
		case isUndecided(err):
			r.skip(fmt.Sprintf("%s is unchecked: %v", e.place, err))
		default:
			r.Denials = append(r.Denials, admit.Denial{Reason: admit.Invalid, Path: e.place, Message: "does not compile: " + e.err.Error()})
		}
	}
}

// maxTypeDepth keeps a chain of variables from doubling the size of a type with each link.
const maxTypeDepth = 3

// declType returns the type that later expressions see for a variable.
func declType(t *cel.Type, depth int) *servercel.DeclType {
	switch parameters := t.Parameters(); {
	case t.Kind() == types.ListKind && depth > 0:
		return servercel.NewListType(declType(parameters[0], depth-1), -1)
	case t.Kind() == types.MapKind && depth > 0:
		return servercel.NewMapType(declType(parameters[0], depth-1), declType(parameters[1], depth-1), -1)
	}
	for _, scalar := range []*servercel.DeclType{
		servercel.BoolType, servercel.BytesType, servercel.DoubleType, servercel.DurationType, servercel.IntType,
		servercel.NullType, servercel.StringType, servercel.TimestampType, servercel.UintType,
	} {
		if scalar.CelType().IsExactType(t) {
			return scalar
		}
	}
	return servercel.DynType
}

var paramsEnv = sync.OnceValues(func() (*cel.Env, error) {
	env, err := sharedEnv()
	if err != nil {
		return nil, err
	}
	return env.Extend(cel.Variable("params", cel.DynType))
})

// sharedEnv declares what every policy may read. The server's own declarations are
// in a package that links its tracing and gRPC.
var sharedEnv = sync.OnceValues(func() (*cel.Env, error) {
	type fields = map[string]*servercel.DeclType
	// The keys of byType are lists of names.
	objectType := func(name string, byType fields) *servercel.DeclType {
		declared := map[string]*servercel.DeclField{}
		for names, t := range byType {
			for field := range strings.FieldsSeq(names) {
				declared[field] = servercel.NewDeclField(field, t, false, nil, nil)
			}
		}
		return servercel.NewObjectType("kubernetes."+name, declared)
	}
	text, time := servercel.StringType, servercel.TimestampType
	texts := servercel.NewListType(text, -1)
	request := objectType("AdmissionRequest", fields{
		"kind requestKind":         objectType("GroupVersionKind", fields{"group version kind": text}),
		"resource requestResource": objectType("GroupVersionResource", fields{"group version resource": text}),
		"userInfo":                 objectType("UserInfo", fields{"username uid": text, "groups": texts, "extra": servercel.NewMapType(text, texts, -1)}),
		"dryRun":                   servercel.BoolType,
		"options":                  servercel.DynType,

		"subResource requestSubResource name namespace operation": text,
	})
	condition := objectType("NamespaceCondition", fields{"status type message reason": text, "lastTransitionTime": time})
	namespace := objectType("Namespace", fields{
		"metadata": objectType("NamespaceMetadata", fields{
			"name generateName namespace UID resourceVersion": text, "labels annotations": servercel.NewMapType(text, text, -1),
			"creationTimestamp deletionTimestamp": time, "deletionGracePeriodSeconds generation": servercel.IntType, "finalizers": texts,
		}),
		"spec":   objectType("NamespaceSpec", fields{"finalizers": texts}),
		"status": objectType("NamespaceStatus", fields{"conditions": servercel.NewListType(condition, -1), "phase": text}),
	})
	return declare(celenv.Base(), fields{"request": request, "namespaceObject": namespace},
		cel.Variable("object", cel.DynType), cel.Variable("oldObject", cel.DynType),
		cel.Variable("authorizer", library.AuthorizerType), cel.Variable("authorizer.requestResource", library.ResourceCheckType))
})

// declare adds variables of object types to an environment.
func declare(env *cel.Env, variables map[string]*servercel.DeclType, more ...cel.EnvOption) (*cel.Env, error) {
	provider := servercel.NewDeclTypeProvider(slices.Collect(maps.Values(variables))...)
	provider.SetRecognizeKeywordAsFieldName(true)
	options, err := provider.EnvOptions(env.CELTypeProvider())
	if err != nil {
		return nil, err
	}
	for name, t := range variables {
		options = append(options, cel.Variable(name, t.CelType()))
	}
	return env.Extend(append(options, more...)...)
}
