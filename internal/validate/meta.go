package validate

import "strings"

const maxAnnotationBytes = 256 << 10

func meta() group {
	return group{"LabelSelector": {fields: fields{"matchLabels": labels}}}
}

func checkMetadata(metadata *place, name format) {
	switch {
	case metadata.text("name") != "":
		name.check(metadata.at("name"))
	case metadata.text("generateName") == "":
		metadata.at("name").refuse(Required, "name or generateName is required")
	}
	if metadata.text("namespace") != "" && metadata.Kind != nil && metadata.Kind.Namespaced {
		dnsLabel.check(metadata.at("namespace"))
	}
	labels(metadata.at("labels"))
	annotations(metadata.at("annotations"))
}

func labels(p *place) {
	qualifiedName.keys(p)
	for label := range p.entries() {
		labelValue.check(label)
	}
}

func annotations(p *place) {
	size := 0
	for annotation := range p.entries() {
		size += len(annotation.key) + len(annotation.text())
		if !qualifiedName.accepts(strings.ToLower(annotation.key)) {
			annotation.refuse(Invalid, "the key must be "+qualifiedName.want)
		}
	}
	if size > maxAnnotationBytes {
		p.refuse(TooLarge, "annotations may total at most 256 KiB, and a client-side apply keeps a copy of the manifest in one")
	}
}
