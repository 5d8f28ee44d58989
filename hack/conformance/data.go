package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"embed"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

//go:embed data/*.yaml
var dataFiles embed.FS

// data holds the files of the folder "data". Each says at its head what it is for.
type data struct {
	seeds, crds, fixtures []any
	values                object
	gated                 map[string]int
	unchecked             []unchecked
}

func loadData() (*data, error) {
	certificates, err := certificateWords()
	if err != nil {
		return nil, err
	}
	read := func(name string, into any) error {
		text, err := dataFiles.ReadFile("data/" + name)
		if err != nil {
			return err
		}
		if text, err = yaml.YAMLToJSON(text); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return json.Unmarshal([]byte(certificates.Replace(string(text))), into)
	}
	d := &data{}
	return d, errors.Join(read("seeds.yaml", &d.seeds), read("crds.yaml", &d.crds),
		read("fixtures.yaml", &d.fixtures), read("values.yaml", &d.values), read("gated.yaml", &d.gated),
		read("unchecked.yaml", &d.unchecked))
}

// certificateWords fills in what the certificate kinds must hold to be valid.
// Ed25519 uses no randomness, so the values are the same in each run.
func certificateWords() (*strings.Replacer, error) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	subject := pkix.Name{CommonName: "conformance"}
	authority := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: subject, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Unix(0, 0), NotAfter: time.Unix(1<<31, 0),
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, authority, authority, key.Public(), key)
	request, requestErr := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{Subject: subject}, key)
	publicKey, keyErr := x509.MarshalPKIXPublicKey(key.Public())
	text := base64.StdEncoding.EncodeToString
	return strings.NewReplacer(
		`"@certificate@"`, string(encode(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))),
		"@request@", text(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request})),
		"@publicKey@", text(publicKey),
		"@proof@", text(ed25519.Sign(key, []byte("pod-uid"))),
	), errors.Join(certificateErr, requestErr, keyErr)
}

// named returns a copy of a seed, or of what grew from one, under a name that
// is unique to the serial number.
func named(template object, serial int) (object, error) {
	text := bytes.ReplaceAll(encode(template), []byte("@name@"), fmt.Appendf(nil, "web-%d", serial))
	text = bytes.ReplaceAll(text, []byte("@address@"), fmt.Appendf(nil, "172.%d.%d.%d", 16+serial>>16, serial>>8&255, serial&255))
	return decode(text)
}
