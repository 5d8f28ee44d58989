package credential_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/internal/mask/credential"
)

func TestNamedValues(t *testing.T) {
	for want, pairs := range map[bool][]string{
		true: {
			"password=admin", "DB_PASSWORD=two words", "PGPASSWORD=x", "postgresPassword=123456", "db.pass=abc", "MYSQL_PWD=$uperS3cret",
			"passphrase=my-secret-password", "GITHUB_TOKEN=abc", "apiKey=abc", "X-API-Key=abc", "APIKey=abc", "clientSecret=abc", "SECRET_KEY=abc",
			"AWS_SECRET_ACCESS_KEY=/k3Jx9Qa/b7Zt", "secretKey=k3Jx9Qab7Zt", "secret=6f1c2a9e-7b3d-4c55-9a10-2e8f6d4b7c31", "PASSWORD_2=abc",
			"DB_PASSWORD_PROD=k3Jx9Qab7Zt", "--admin-password=abc", "Authorization=Bearer abc", "webhookSecret=s3cr3t!",
			"DBPASS=abc", "-storepass=abc", "NEO4J_AUTH=neo4j/abc", "STRIPE_KEY=k3Jx9Qab7Zt", "ERLANG_COOKIE=k3Jx9Qab7Zt", "HASH_SALT=k3Jx9Qab7Zt",
			"client-key-data=k3Jx9Qab7Zt", "WEBHOOK_SECRET=Summer-2024", "WEBHOOK_SECRET=swordfish", "GITHUB_PAT=abc", "azurePat=abc",
		},
		false: {
			"password=", "password=***", "usePassword=true", "PASSWORD=$(DB_PASSWORD)", "password=${PW}", "password=$PW", "password={{ .pw }}",
			"password=<path:vault/db#pw>", "token=/var/run/token", "PASSWORD_FILE=pw.txt", "passwordKey=password", "secretKey=admin-password",
			"secretKey=DB_PASSWORD", "existingSecret=k3jx9qab7zt", "secret=login-88gtcf87d8", "secretName=k3jx9qab7zt", "tokenTTL=3600",
			"checksum/secret=9a102e8f6d4b7c31", "token_url=https://a/b", "password=vault:db#pw", "bypass=all", "key=k3Jx9Qab7Zt", "max_token=100",
			"password=ENC[AES256_GCM,data:a]", "passwordEncryption=scram-sha-256", "topologyKey=zone", "proxy_pass=backend",
			"SORT_KEY=name", "cookie=session", "basicAuth=login", "secretKey=adminPassword", "secretKey=ClientID", "compass=north",
			"webhookSecret=webhook-certs", "compat=legacy", "pat=a*b",
		},
	} {
		for _, pair := range pairs {
			if name, value, _ := strings.Cut(pair, "="); credential.Is(name, value) != want {
				t.Errorf("%s: want %v", pair, want)
			}
		}
	}
}

// Each text has its credentials between « and ». The key's label is split so that no scanner takes this file for a leak.
var texts = []string{
	"db://a:«b/c»@d", "postgres://app:«p@ss»@db:5432/shop?sslmode=require", "redis://:«abc»@cache", "https://«k3Jx9Qab7Ztk3Jx9Qab7Zt»@git/repo", "app:«abc»@tcp(db:3306)/shop",
	"https://host:8080/a@b", "ssh://git@host:22/repo", "oci://host/image:1@sha256:abc", "db://app:$(PASSWORD)@db", "a://b,c://d:«e»@f",
	"https://hooks.slack.com/services/«T000/B000/abcdefghijklmnop»", "jdbc:mysql://db/shop?password=«abc»&user=app", "Server=db;Password=«a&b»;User Id=app",
	"--password=«two words»", "run --password «abc» --verbose", "run --password --verbose", "-Ddb.password=«abc» -Xmx1g", `["--token", "«abc»"]`, "args:\n- --token\n- «abc»\n",
	"user=app\ndb.password=«two words»\n", "[db]\npassword = «abc»\n", "db:\n  password: «two words» # old\n  host: a\n", "password: '«a b»'\n", "{user: a, password: «abc»}",
	"password:\n  secretKeyRef: {name: a}\n", "password: |\n  «a\n  b»\nhost: c\n", `{"password":"«a\"b»","user":"c"}`, `"{\"password\":\"«abc»\"}"`, `{"password": null}`,
	"- name: DB_PASSWORD\n  value: «abc»\n", `{"name":"DB_PASSWORD","value":"«abc»"}`, "- name: DB_PASSWORD\n  valueFrom: {}\n", "<password>«abc»</password>",
	"port 1\nrequirepass «abc»\n", "CREATE USER a WITH PASSWORD '«abc»';", "CREATE USER a IDENTIFIED BY '«abc»';", "curl -u admin:«k3Jx9Qab7Zt» host", "docker run -u app:app",
	"Authorization: Bearer «abc»", `curl -H "Authorization: Bearer «k3Jx9Qab7Zt»"`, "Basic authentication is on", "use «gh" + "p_" + strings.Repeat("a1", 18) + "»",
	"PGPASSWORD=«abc» psql -h db\n", "export PASSWORD=\"$(cat /pw)\"\n", "PASSWORD=$(cat /pw)\n", "echo ${PASSWORD:-}\n", "if token == x:\n", "password = os.getenv('PW')\n",
	`export PASSWORD="$(< "${FILE}")"`, "to put the\ntoken into.\n", `password="password-placeholder"`,
	"invalid token: expired", "Secret: db was not found", "# password: the one to use\n", `echo "Enter the password": now`,
	"kubectl create secret generic a --from-literal=login=«two words» --from-literal 'b=«c d»' --record=true", "kubectl create configmap a --from-literal=level=info",
	"mysqladmin ping -uroot -p«abc» && mkdir -p a", "mysql -u a \\\n  -p'«a b»' shop", "mysql -p shop", `mysql -p"$PW"`, "find /var/lib/mysql -print", "psql -h mysql -p5432",
	"redis-cli -h mongo -p 6379 -a «abc» ping", "redis-cli ping; ls -a b", "sshpass -p «abc» ssh -p 2222 host", "docker login -u a -p «abc» registry",
	"password: ${DB_PASSWORD:«abc»}\n", `PW="${PASSWORD:-«abc»}"`, "${PASSWORD:?unset} ${TOKEN:0:4} ${PASSWORD:-$OTHER} ${HOST:-db}", `[ "$PASSWORD" = "x" ]`,
	"define('DB_PASSWORD', '«abc»');", `login("password", "user", true)`, "$password = '«abc»';", `<entry key="db.password">«abc»</entry>`, "<password><![CDATA[«abc»]]></password>",
	"create user a password '«abc»';", "create user a identified by '«abc»';", "it is identified by name", "jdbc:oracle:thin:app/«abc»@db:1521/shop", "https://a/b?sv=1&sig=«k3Jx9Qab7Zt»&key=name",
	"\"app\" \"«a b»\"\n\"ops\" \"«md5abc»\"\n", "map $a $b {\n\"x\" \"y\";\n}", "port 1\nuser app on ~* >«abc» +@all\n", "redis-cli ACL SETUSER app on '>«abc»'", "user add app >/dev/null",
	"mc alias set local http://minio:9000 admin «abc»; mc ls", "mc --insecure config host add a http://b \\\n  admin \"«abc»\"", `mc alias set a http://b "$USER" "$PASSWORD"`, "mc alias set a http://b\nmc ls a",
	"passwords: [\"«abc»\", '«d e»']\nhosts: [\"a\"]\n", `{"passwords":["«abc»","«def»"],"users":["a"]}`, `"{\"passwords\":[\"«abc»\",\"«def»\"]}"`, "passwords: []\n",
	"machine a login b password «k3Jx9Qab7Zt»", "proxy_set_header X-Api-Key «k3Jx9Qab7Zt»;", "sentinel auth-pass main «abc»\n", "password:\n  value: «abc»\n",
	`kubectl patch secret a -p '{"stringData":{"a":"«abc»","b":"$B","c":"«def»"}}'`, `kubectl patch configmap a -p '{"data":{"a":"b"}}'`,
	"api_keys:\n  - «abc»\n  - '«def»'\nhosts:\n  - a\n", "tokens:\n- name: a\n- ${B}\n", "passwords:\n- ${A}\n- «abc»",
	"a: |\n  -----BEGIN RSA PRIVATE" + " KEY-----\n  «Proc-Type: 4,ENCRYPTED\n\n  ab+/\n  cd==»\n  -----END RSA PRIVATE KEY-----\n", "-----BEGIN CERTIFICATE-----\nabcd\n-----END CERTIFICATE-----",
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestFind(t *testing.T) {
	for _, want := range texts {
		got := unmark.Replace(want)
		found := credential.Find(got)
		slices.SortFunc(found, func(a, b credential.Span) int { return b.From - a.From })
		for _, at := range slices.Compact(found) {
			got = got[:at.From] + "«" + got[at.From:at.To] + "»" + got[at.To:]
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range texts {
		f.Add(unmark.Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, at := range credential.Find(text) {
			if at.From < 0 || at.From >= at.To || at.To > len(text) {
				t.Errorf("%v is not within %q", at, text)
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, part := range []string{"level: info\n", "password=$a", "pw=a&b=", "a://b:", "token: |\n ", "mysql -p$", "${pw:a", `<pw>`} {
		for _, size := range []int{100_000, 1_000_000} {
			text := strings.Repeat(part, size/len(part))
			b.Run(fmt.Sprintf("%q/%d", part, size), func(b *testing.B) {
				for b.Loop() {
					credential.Find(text)
				}
			})
		}
	}
}
