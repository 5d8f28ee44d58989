package validate

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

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
		mayHaveZone := p.before(29) || strings.Contains(tree.GetString(p.Old, "spec", "schedule"), "TZ")
		p.refuseIf(!mayHaveZone || p.parent.has("timeZone"), Invalid, "must not name a zone: use timeZone")
		_, schedule, _ = strings.Cut(schedule, " ")
		schedule = strings.TrimSpace(schedule)
	}
	if problem := scheduleProblem(schedule); problem != "" {
		p.refuse(Invalid, problem)
	}
}

type cronField struct {
	name        string
	first, last int
	words       string // that stand for the numbers, from the first on
}

var cronFields = [...]cronField{
	{"minute", 0, 59, ""},
	{"hour", 0, 23, ""},
	{"day of the month", 1, 31, ""},
	{"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
	{"day of the week", 0, 6, "sun mon tue wed thu fri sat"},
}

// scheduleProblem returns "" for a schedule that the server can read.
func scheduleProblem(schedule string) string {
	if interval, ok := strings.CutPrefix(schedule, "@every "); ok {
		if _, err := time.ParseDuration(interval); err != nil {
			return "@every must be followed by a duration like 1h30m"
		}
		return ""
	}
	if slices.Contains([]string{"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"}, schedule) {
		return ""
	}
	parts := strings.Fields(schedule)
	if len(parts) != len(cronFields) {
		return "must have five fields (minute, hour, day of the month, month, day of the week), or be a shorthand like @daily"
	}
	for i, field := range cronFields {
		for term := range strings.SplitSeq(parts[i], ",") {
			if term != "" && !field.accepts(term) {
				return fmt.Sprintf("the %s must be '*', or numbers and ranges from %d to %d, each with an optional /step", field.name, field.first, field.last)
			}
		}
	}
	return ""
}

func (f cronField) accepts(term string) bool {
	span, step, hasStep := strings.Cut(term, "/")
	if n, err := strconv.Atoi(step); hasStep && (err != nil || n <= 0) {
		return false
	}
	from, to, isRange := strings.Cut(span, "-")
	if from == "*" || from == "?" {
		return true
	}
	if !isRange {
		to = from
	}
	return f.first <= f.number(from) && f.number(from) <= f.number(to) && f.number(to) <= f.last
}

// number returns -1 for what is neither a number nor a word of the field.
func (f cronField) number(text string) int {
	if i := slices.Index(strings.Fields(f.words), strings.ToLower(text)); i >= 0 {
		return f.first + i
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return -1
}
