package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

const (
	maxIndexed = 100_000
	// A CronJob adds 11 characters to the names of its Jobs.
	maxCronJobName = 52
)

func batch() group {
	restartPolicy := func(policies ...string) rule {
		return fields{"template": fields{"spec": fields{"restartPolicy": enum(policies)}}}
	}
	return group{
		"Job": all{onCreate(check(checkJobName)), fields{"spec": check(checkJobSelector)}},
		"JobSpec": all{
			fields{
				"parallelism": nonNegative, "completions": nonNegative, "activeDeadlineSeconds": nonNegative, "backoffLimit": nonNegative,
				"ttlSecondsAfterFinished": nonNegative, "backoffLimitPerIndex": nonNegative, "maxFailedIndexes": between{0, maxIndexed},
				"managedBy": gated(release.JobManagedBy, domainPath, maxLength(63)),
			},
			without("podFailurePolicy", restartPolicy("OnFailure", "Never")),
			with("podFailurePolicy", restartPolicy("Never"), fields{"podReplacementPolicy": enum{"Failed"}}),
			with("maxFailedIndexes", required{"backoffLimitPerIndex"}), notAbove("maxFailedIndexes", "completions"),
			when("completionMode", "Indexed", required{"completions"}, fields{"parallelism": between{0, maxIndexed}}),
			unless("completionMode", "Indexed", forbidden{"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"}),
			check(checkFailureRules), check(checkSuccessRules),
		},
		"PodFailurePolicy":                       fields{"rules": maxItems(20)},
		"PodFailurePolicyRule":                   all{exactlyOne("onExitCodes", "onPodConditions"), fields{"onPodConditions": maxItems(20)}},
		"PodFailurePolicyOnExitCodesRequirement": fields{"values": all{maxItems(255), check(checkExitCodes)}},
		"PodFailurePolicyOnPodConditionsPattern": fields{"type": qualifiedName, "status": enum{"True", "False", "Unknown"}},
		"SuccessPolicy":                          fields{"rules": maxItems(20)},
		"SuccessPolicyRule":                      all{atLeastOne{"succeededIndexes", "succeededCount"}, fields{"succeededCount": nonNegative}},

		"CronJob": onCreate(fields{"metadata": fields{"name": maxLength(maxCronJobName)}}),
		"CronJobSpec": fields{
			"schedule": check(checkSchedule), "timeZone": check(checkTimeZone),
			"startingDeadlineSeconds": nonNegative, "successfulJobsHistoryLimit": nonNegative, "failedJobsHistoryLimit": nonNegative,
		},
		"JobTemplateSpec": fields{"spec": all{forbidden{"selector"}, notTrue("manualSelector")}},
	}
}

// checkJobName is about the label and the host names that are made of the name.
func checkJobName(job *place) {
	name := job.at("metadata", "name")
	if !job.isTrue("spec", "manualSelector") {
		maxLength(63).apply(name)
	}
	if completions, _ := job.integer("spec", "completions"); completions > 0 && name.has() && job.text("spec", "completionMode") == "Indexed" {
		name.refuseIf(!dnsLabel.accepts(fmt.Sprint(name.text(), "-", completions-1)), Invalid, "with '-' and the last index, must be "+dnsLabel.want)
	}
}

func checkJobSelector(spec *place) {
	selector := spec.at("selector")
	if spec.isTrue("manualSelector") {
		selector.refuseIf(!selector.has(), Required, "is required when manualSelector is true")
		checkTemplateLabels(spec, selector.value)
		return
	}
	const message = "is made by the server unless manualSelector is true"
	// The server labels the pods with the Job's name and uid. Only a Job that exists can know its uid.
	generated := tree.Map{}
	for _, prefix := range [...]string{"", "batch.kubernetes.io/"} {
		name, uid := spec.at("template", "metadata", "labels", prefix+"job-name"), spec.at("template", "metadata", "labels", prefix+"controller-uid")
		name.refuseIf(name.value != nil && name.text() != spec.objectName(), Invalid, message)
		uid.refuseIf(uid.value != nil && spec.Old == nil, Invalid, message)
		generated[name.key], generated[uid.key] = spec.objectName(), uid.value
	}
	selector.refuseIf(!Selects(selector.value, generated), Invalid, message)
	spec.at("manualSelector").refuseIf(generated["controller-uid"] == nil && tree.Get(spec.Old, "spec", "manualSelector") == true, Invalid,
		"must stay true: the server labels a Job's Pods only when it creates the Job")
}

func checkFailureRules(spec *place) {
	pod := spec.at("template", "spec")
	containerNames := setOf(slices.Concat(pod.list("containers"), pod.list("initContainers")), "name")
	for rule := range spec.items("podFailurePolicy", "rules") {
		rule.at("action").refuseIf(rule.text("action") == "FailIndex" && !spec.has("backoffLimitPerIndex"), Invalid, "may be FailIndex only with backoffLimitPerIndex")
		name := rule.at("onExitCodes", "containerName")
		name.refuseIf(name.has() && !containerNames[name.text()], NotFound, "must name a container of the template")
	}
}

func checkExitCodes(codes *place) {
	var previous int64
	for item := range codes.items() {
		code, _ := item.integer()
		item.refuseIf(item.index > 0 && code <= previous, Invalid, "must be greater than the code before it")
		item.refuseIf(code == 0 && codes.parent.text("operator") == "In", Invalid, "must not be 0 when operator is In")
		previous = code
	}
}

func checkSuccessRules(spec *place) {
	completions, ok := spec.integer("completions")
	if !ok {
		return
	}
	for rule := range spec.items("successPolicy", "rules") {
		available := completions
		if indexes := rule.at("succeededIndexes"); indexes.has() {
			available, ok = countIndexes(indexes.text(), completions)
			indexes.refuseIf(!ok, Invalid, `must be increasing indexes and ranges below completions, like "0,2-4"`)
		}
		count, _ := rule.integer("succeededCount")
		rule.at("succeededCount").refuseIf(ok && count > available, Invalid, "must not exceed the number of indexes")
	}
}

// countIndexes reads a list like "0,2-4".
func countIndexes(list string, completions int64) (count int64, ok bool) {
	if list == "" {
		return 0, true
	}
	previous := int64(-1)
	for interval := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(interval, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 32)
		last, lastErr := strconv.ParseInt(to, 10, 32)
		if firstErr != nil || lastErr != nil || first <= previous || isRange && last <= first || last >= completions {
			return 0, false
		}
		count, previous = count+last-first+1, last
	}
	return count, true
}
