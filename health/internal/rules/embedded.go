package rules

import (
	"embed"
	"strings"
	"sync"
)

// Each file is named after a domain, and serves the API groups in that domain.
//
//go:embed projects/*.yaml
var projects embed.FS

// loaders has one entry for each domain, which parses its file on first use.
var loaders = sync.OnceValue(func() map[string]func() (Set, error) {
	byDomain := map[string]func() (Set, error){}
	for _, domain := range Domains() {
		byDomain[domain] = sync.OnceValues(func() (Set, error) {
			text, err := projects.ReadFile("projects/" + domain + ".yaml")
			if err != nil {
				return nil, err
			}
			return Parse(domain+".yaml", text)
		})
	}
	return byDomain
})

// Domains lists the domains that have embedded rules, in order.
func Domains() (domains []string) {
	entries, _ := projects.ReadDir("projects") // the build fails without it
	for _, entry := range entries {
		domains = append(domains, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return domains
}

// Embedded returns the rules of the longest domain that an API group is in.
func Embedded(group string) (Set, error) {
	for domain := group; strings.Contains(domain, "."); _, domain, _ = strings.Cut(domain, ".") {
		if load := loaders()[domain]; load != nil {
			return load()
		}
	}
	return nil, nil
}
