package mask_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// secretsOf returns those of a Secret with this value, and of a ConfigMap beside it.
func secretsOf(value string) (own, other *mask.Secrets) {
	object := func(kind string, data tree.Map) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: tree.Map{"apiVersion": "v1", "kind": kind, "metadata": tree.Map{"name": "accounting"}, "stringData": data}}
	}
	objects := []*unstructured.Unstructured{object("Secret", tree.Map{"a": value}), object("ConfigMap", nil)}
	set := mask.NewSet(rules.Set{}, nil).AmongObjects(objects)
	return set.ForObject(objects[0]), set.ForObject(objects[1])
}

func TestTheEasierAValueIsToGuessTheLessFarItIsFollowed(t *testing.T) {
	// Whether it is hidden in its own messages and fields, then in another object's.
	for value, want := range map[string][4]bool{
		"hunter2hunt3":                 {true, true, true, true},
		"pass&word":                    {true, true, true, true},
		"correct horse battery staple": {true, true, true, true},
		"xKqPzLmWvB":                   {true, true, true, true},
		"db.shop.svc.cluster.local":    {true, true, true, false},
		"hunter2":                      {true, true, true, false},
		"production":                   {true, true, true, false},
		"postgres":                     {true, false, false, false},
		"5432":                         {true, false, false, false},
		"accounting":                   {true, false, false, false},
	} {
		own, other := secretsOf(value)
		text := "uses " + value + ":16"
		_, _, inOwn := own.Values(nil, text, nil)
		_, _, inOther := other.Values(nil, text, nil)
		if got := [4]bool{own.Message(text) != text, inOwn, other.Message(text) != text, inOther}; got != want {
			t.Errorf("%s: got %v, want %v", value, got, want)
		}
	}
}

func TestTextKeepsWhatIsNotSecret(t *testing.T) {
	_, secrets := secretsOf("hunter2hunt3")
	const public = "# a comment\nkind: ConfigMap\ndata: {b: 1, a: 2}\n---\n"
	const reference = "kind: Gateway\ndata: {ref: {kind: Secret, name: tls}}\n"
	for text, want := range map[string]string{
		public + "kind: Secret\ndata: {a: eA==}\n": public + "data:\n  a: '***'\nkind: Secret\n",
		public + "kind: Secret\ndata: {{ .a }}\n":  public + "***\n",
		`{"kind":"Secret","data":{"a":"eA=="}}`:    `{"data":{"a":"***"},"kind":"Secret"}`,
		"db://u:hunter2hunt3@host":                 "db://u:***@host",
		reference:                                  reference,
	} {
		if got, _, _ := secrets.Values(nil, text, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBase64IsHiddenWhereItHoldsASecret(t *testing.T) {
	_, secrets := secretsOf("hunter2hunt3")
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	manifest := encode("apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {key: abc}\n#.")
	public := "motd: " + encode("nothing to hide in here") + "\n"
	for text, want := range map[string]string{
		manifest + "\n":                         "***\n",
		"FILE=" + manifest + "\nmode: 420\n":    "FILE=***\nmode: 420\n",
		"Basic " + encode("admin:hunter2hunt3"): "Basic ***",
		public:                                  public,

		"a: |\n  " + manifest[:64] + "\r\n  " + manifest[64:] + "\nb: c": "a: |\n  ***\nb: c",
	} {
		if got, _, _ := secrets.Values(nil, text, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAChangedCredentialKeepsItsHarmlessPart(t *testing.T) {
	_, secrets := secretsOf("a")
	for _, c := range [][5]string{
		{".url", "db://u:one@a", "db://u:two@b", "db://u:*** (before)@a", "db://u:*** (after)@b"},
		{".url", "db://u:one@a", "db://u:one@b", "db://u:***@a", "db://u:***@b"},
		{`.env[name="DB_PASSWORD"].value`, "$(OTHER)", "two", "$(OTHER)", "*** (after)"},
		{`.env[name="DB_USER"].value`, "one", "two", "one", "two"},
		{".spec.encryptedData.password", "AgBy3i4O", "AgCz9k1P", "AgBy3i4O", "AgCz9k1P"},
	} {
		if before, after, _ := secrets.Values(paths.NewPrinted(c[0], "").Path(), c[1], c[2]); before != c[3] || after != c[4] {
			t.Errorf("%s: got %q and %q, want %q", c[0], before, after, c[3:])
		}
	}
}

func TestTheLongestOfSeveralValuesIsFound(t *testing.T) {
	secret := &unstructured.Unstructured{Object: tree.Map{"kind": "Secret", "stringData": tree.Map{"a": "pass&word", "b": "pass&word&more", "c": "pass&word&a"}}}
	secrets := mask.NewSet(rules.Set{}, nil).ForObject(secret)
	if got, want := secrets.Message("pass&word&more, pass&word&less, pass&wo..."), "***, ***&less, ***..."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzText(f *testing.F) {
	const value = "hunter2hunt3"
	f.Add("kind: Secret\ndata:\n  a: ", "\n---\nb: c")
	f.Add(`{"a": "kind: Secret\ndata: {`, `}"}`)
	f.Add("kind: Secret\ndata: &a {b: c}\nmetadata: {d: *a, e: ", "}...")
	_, secrets := secretsOf(value)
	f.Fuzz(func(t *testing.T, before, after string) {
		shown, _, _ := secrets.Values(nil, before+value+after, after)
		if text := tree.GetString(shown) + secrets.Message(before+value+after); strings.Contains(text, value) {
			t.Errorf("the value shows in %q", text)
		}
	})
}

func TestACredentialIsKnownByWhatStandsAroundIt(t *testing.T) {
	// Each has its credential between « and ».
	for _, marked := range []string{
		`{"command":["/usr/bin/redis-cli","-p","6379","-a",«"tulip"»,"ping"]}`,
		`{"command":["mysqladmin","ping",«"-ptulip"»,"-p$(PW)"]}`,
		`{"command":["curl","-u",«"app:tulip"»,"host"]}`,
		`{"command":["ls","-a","tulip"]}`,
		`{"password":{"value":«"tulip"»},"user":{"value":"app"}}`,
		`{"params":[{"default":«"tulip"»,"name":"password"},{"default":"app","name":"user"}]}`,
		`{"stringData":{"db":«"tulip"»,"url":"{{ .url }}"}}`,
		`{"properties":{"stringData":{"type":"object"}}}`,
		`{"secrets":{"db":«"k3Jx9Qab7Zt"»,"tls":"web-tls"}}`,
	} {
		before, rest, isSecret := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		want := marked
		if isSecret {
			want = before + `"***"` + after
		}
		value, err := tree.ParseLike(before+secret+after, nil)
		if err != nil {
			t.Fatal(err)
		}
		shown, _ := mask.NewSet(rules.Set{}, nil).ForObject(&unstructured.Unstructured{Object: tree.GetMap(value)}).Objects(tree.GetMap(value), nil)
		if got := string(tree.AppendJSON(nil, shown)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACredentialThatIsHardToGuessIsFollowedIntoOtherObjects(t *testing.T) {
	object := func(spec tree.Map) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: tree.Map{"apiVersion": "example.com/v1", "kind": "App", "spec": spec}}
	}
	other := object(nil)
	secrets := mask.NewSet(rules.Set{}, nil).AmongObjects([]*unstructured.Unstructured{
		object(tree.Map{"password": "k3Jx9Qab7Zt", "dbPassword": "postgres"}),
		object(tree.Map{"manifest": tree.Map{"kind": "Secret", "data": tree.Map{"a": base64.StdEncoding.EncodeToString([]byte("w8Rn2Lcd5Yp"))}}}),
		other,
	}).ForObject(other)
	const text, want = "postgres k3Jx9Qab7Zt w8Rn2Lcd5Yp", "postgres *** ***"
	if field, _, _ := secrets.Values(nil, text, nil); field != want || secrets.Message(text) != want {
		t.Errorf("got the field %q and the message %q, want %q", field, secrets.Message(text), want)
	}
}
