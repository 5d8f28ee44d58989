package main

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// change is a way in which servers before some release store another object.
// livediff follows the present release.
type change struct {
	minor   int // the first release with the present behaviour
	ceiling float64
	what    string
	// where matches the kind and the place, as in "Service/spec/ports/*/name".
	where string
	// fits says whether a difference is the one that the change makes.
	fits func(c *trial, d difference, ours object) bool
}

func (ch change) cause() outcome {
	return cause(ch.ceiling, fmt.Sprintf("before 1.%d, %s", ch.minor, ch.what))
}

var changes = []change{
	{25, 15, "server-side apply keeps a list's order", ``, func(c *trial, d difference, ours object) bool {
		return c.workflow.has(serverSide) && c.reordered(d, ours)
	}},
	{25, 5, "server-side apply replaces a volume's claimRef whole", `^PersistentVolume/spec/claimRef`, func(c *trial, d difference, _ object) bool {
		return c.workflow.has(serverSide) && d.from == nil
	}},
	{25, 60, "a new Pod's seccomp profile is copied to an annotation", `^Pod/metadata/annotations`, func(c *trial, d difference, _ object) bool {
		return c.Live == nil && d.to == nil && bytes.Contains(encode([]any{d.at, d.from}), []byte("seccomp.security.alpha.kubernetes.io/"))
	}},
	{27, 60, "a new Job gets no labels under batch.kubernetes.io", `^Job/.*/(labels|matchLabels)/`, func(c *trial, d difference, _ object) bool {
		key := get[string](d.at[len(d.at)-1])
		return c.Live == nil && (d.from == nil && strings.HasPrefix(key, "batch.kubernetes.io/") || d.to == nil && key == "controller-uid")
	}},
	{27, 70, "an autoscaler's CPU metric moves to the end", `^HorizontalPodAutoscaler/spec/metrics`, (*trial).reordered},
	{28, 30, "a pod template on the host's network gets host ports", `/template/.*/ports/\*/hostPort$`, func(c *trial, d difference, _ object) bool {
		return d.to == nil && d.from == get[any](c.Stored, d.at[:len(d.at)-1].with("containerPort")...)
	}},
	{29, 5, "externalIPs bring no traffic policy", `^Service/spec/externalTrafficPolicy$`, func(c *trial, d difference, _ object) bool {
		return d.from == nil && get[any](c.Stored, "spec", "externalIPs") != nil
	}},
	{31, 70, "a new VolumeAttributesClass gets no finalizer", `^VolumeAttributesClass/metadata/finalizers`, func(c *trial, d difference, _ object) bool {
		return c.Live == nil && reflect.DeepEqual(get[any](c.Stored, "metadata", "finalizers"), get[any](c.Desired, "metadata", "finalizers")) &&
			bytes.Contains(encode(d.to), []byte("kubernetes.io/vac-protection"))
	}},
	{33, 10, "a feature gate resets procMount", `/procMount$`, func(_ *trial, d difference, _ object) bool { return d.from == "Default" }},
	{34, 2, "a StatefulSet can hold containers or volumes that no name tells apart", `^StatefulSet/spec/template/spec/(containers|initContainers|volumes)`, (*trial).lacksNames},
}

// changedSince returns the cause if the server is old enough for one of the changes.
func (c *trial) changedSince(d difference, ours object) (outcome, bool) {
	for _, ch := range changes {
		if c.minor < ch.minor && regexp.MustCompile(ch.where).MatchString(fmt.Sprint(c.Desired["kind"])+d.at.general()) && ch.fits(c, d, ours) {
			return ch.cause(), true
		}
	}
	if c.lacksDefault(d) {
		return laterDefault, true
	}
	return outcome{}, false
}

// heldBefore lists the fields that servers before some release give to a manager, and Apply does not.
var heldBefore = []change{
	{minor: 28, ceiling: 30, what: "a manager holds the host ports that a pod template gets", where: `/f:template/.*/f:hostPort$`},
	{minor: 34, ceiling: 40, what: "a manager holds a template's null creationTimestamp", where: `/f:(template|volumeClaimTemplate)/f:metadata/f:creationTimestamp$`},
}

var portInParts = change{minor: 31, ceiling: 5, what: "an Ingress's port is held part by part"}

var untrackedRepeats = change{minor: 29, ceiling: 20, what: "an object with a repeated list key gets no managedFields"}

// heldOtherwiseSince is changedSince for a field that a manager holds on one side only.
func (c *trial) heldOtherwiseSince(at path, onlyOurs bool) (outcome, bool) {
	if c.minor < portInParts.minor && strings.Contains(at.String(), "/f:service/f:port") {
		return portInParts.cause(), true
	}
	if onlyOurs {
		namesVersion := strings.HasSuffix(get[string](at[0]), " "+get[string](c.Stored, "apiVersion"))
		return untrackedRepeats.cause(), c.minor < untrackedRepeats.minor && namesVersion && get[any](c.Stored, "metadata", "managedFields") == nil
	}
	for _, ch := range heldBefore {
		if c.minor < ch.minor && regexp.MustCompile(ch.where).MatchString(at.String()) {
			return ch.cause(), true
		}
	}
	return outcome{}, false
}

var laterDefault = cause(80, "a default that a later release adds")

// laterDefaults holds, for a field with a default, the last release known to lack it.
var laterDefaults = map[string]int{
	"lendablePercent": 24, "manualSelector": 24, "persistentVolumeClaimRetentionPolicy": 24, "podReplacementPolicy": 24, "seLinuxMount": 24,
	"preventPodSchedulingIfMissing": 34,
}

func (c *trial) lacksDefault(d difference) bool {
	return d.from == nil && c.minor <= laterDefaults[get[string](d.at[len(d.at)-1])]
}

// lacksNames holds if the pod spec's list that differs has, on either side, an
// item with no name or with another's. What a merge makes of those is an accident.
func (c *trial) lacksNames(d difference, _ object) bool {
	return slices.ContainsFunc([]any{c.Desired, c.Live, lastAppliedOf(c.Live)}, func(side any) bool {
		seen := map[string]bool{"": true}
		for _, item := range get[[]any](side, d.at[:4]...) {
			name := get[string](item, "name")
			if seen[name] {
				return true
			}
			seen[name] = true
		}
		return false
	})
}

// reordered reports whether a list at or above the difference has the same items
// in the server's object and in ours.
func (c *trial) reordered(d difference, ours object) bool {
	stored := c.content(c.Stored)
	for end := range d.at {
		if items := get[[]any](stored, d.at[:end+1]...); items != nil &&
			differences(nil, sortLists(clone(items)), sortLists(clone(get[any](ours, d.at[:end+1]...)))) == nil {
			return true
		}
	}
	return false
}

func sortLists(value any) any {
	for _, member := range get[object](value) {
		sortLists(member)
	}
	items := get[[]any](value)
	for _, item := range items {
		sortLists(item)
	}
	slices.SortFunc(items, func(a, b any) int { return bytes.Compare(encode(a), encode(b)) })
	return value
}
