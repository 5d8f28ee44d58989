package validate

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"

	"github.com/livediff/livediff/internal/tree"
)

// zonesText stands in for the machine's time zones, which would make the answer vary.
//
//go:embed zones.txt
var zonesText string

func checkTimeZone(p *place) {
	_, list, _ := strings.Cut(zonesText, "\n")
	zones := strings.Fields(list)
	if name, ok := p.value.(string); ok && !slices.Contains(zones, name) {
		p.refuse(Invalid, `must be a name from the time zone database, like "Europe/Paris" or "Etc/UTC"`+didYouMean(name, zones))
	}
}

func checkSchedule(p *place) {
	schedule, ok := p.value.(string)
	if !ok {
		return
	}
	if strings.HasPrefix(schedule, "TZ=") || strings.HasPrefix(schedule, "CRON_TZ=") {
		// A CronJob that has a zone in its schedule may keep one.
		mayHaveZone := p.Release.Before(29) || strings.Contains(tree.GetString(p.Old, "spec", "schedule"), "TZ")
		p.refuseIf(!mayHaveZone || p.parent.has("timeZone"), Invalid, "must not name a zone: use timeZone")
		// The library would look the zone up on this machine.
		_, fields, _ := strings.Cut(schedule, " ")
		schedule = anyZone + fields
	}
	if _, err := cron.ParseStandard(schedule); err != nil {
		p.refuse(Invalid, scheduleProblem(strings.TrimPrefix(schedule, anyZone)))
	}
}

const anyZone = "TZ=UTC "

// scheduleProblem says why a schedule cannot be read. The library's errors quote it.
func scheduleProblem(schedule string) string {
	if strings.HasPrefix(schedule, "@every ") {
		return "@every must be followed by a duration like 1h30m"
	}
	fields := strings.Fields(schedule)
	for i, field := range []struct{ name, span string }{
		{"minute", "0 to 59"}, {"hour", "0 to 23"}, {"day of the month", "1 to 31"}, {"month", "1 to 12"}, {"day of the week", "0 to 6"},
	} {
		if len(fields) != 5 {
			break
		}
		if _, err := cron.ParseStandard(anyZone + strings.Repeat("* ", i) + fields[i] + strings.Repeat(" *", 4-i)); err != nil {
			return "the " + field.name + " must be '*', or numbers and ranges from " + field.span + ", each with an optional /step"
		}
	}
	return "must have five fields (minute, hour, day of the month, month, day of the week), or be a shorthand like @daily"
}
