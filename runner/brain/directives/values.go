package directives

import (
	"slices"
	"strings"
)

var (
	efforts = map[string]string{
		"low": "low", "normal": "normal", "medium": "normal", "high": "high",
		"dusuk": "low", "orta": "normal", "yuksek": "high",
	}
	remarkStart = lazyPattern(`\s(?:\(|\p{Pd}+\s|#\s)`)
	validName   = lazyPattern(`^[\pL\d@][^\s,;|<>]*$`)
)

// cutRemark drops the remark from "high (touches billing)" or "high — risky".
func cutRemark(s string) (value string, found bool) {
	if at := remarkStart().FindStringIndex(s); at != nil {
		return s[:at[0]], true
	}
	return s, false
}

// applySetting reads a label that has one value.
func (d *draft) applySetting(e entry, r *report) (saysMore bool) {
	values := e.values()
	written, remark := cutRemark(values[0])
	written = bare(written)
	value := strings.ToLower(written)
	want := "one name with no spaces"
	var field *string
	switch e.kind {
	case effortLabel:
		field = &d.Effort
		value = efforts[fold(written)]
		want = "low, normal or high"
	case priorityLabel:
		field = &d.Priority
		value = priority(fold(written))
		want = "CRITICAL, HIGH, NORMAL or LOW"
	case modelLabel:
		field = &d.Model
		value = written
		if tier := fold(written); slices.Contains([]string{"opus", "sonnet", "haiku"}, tier) {
			value = tier
		}
	case providerLabel:
		field = &d.Provider
	case executorLabel:
		field = &d.Executor
	default:
		field = &d.Persona
		if isNone(written) {
			value = "none"
		}
	}
	switch {
	case !validName().MatchString(value):
		r.fail(e.line(), "%s must be %s, not %q", e.name, want, written)
	case *field != "" && *field != value:
		r.fail(e.line(), "%s is given twice, as %q and %q: keep one", e.name, *field, value)
	case e.kind != agentLabel || value != "auto":
		*field = value
	}
	return remark || len(values) > 1
}

func priority(folded string) string {
	if folded == "critical" || folded == "kritik" {
		return "CRITICAL"
	}
	return strings.ToUpper(efforts[folded])
}

// applyNames reads Skills and Checks.
func (d *draft) applyNames(e entry, r *report) (saysMore bool) {
	items, saysMore := listItems(e.values())
	for _, item := range items {
		item, remark := cutRemark(item)
		saysMore = saysMore || remark
		name := bare(item)
		excluded := strings.HasPrefix(fold(name), "-")
		switch {
		case e.kind == checksLabel && (isNone(name) || excluded):
			r.fail(e.line(), "%s names the checks to run, so %q has no meaning: leave the label out to run them all", e.name, name)
		case e.kind == skillsLabel && (isNone(name) || fold(name) == "auto"):
		case !validName().MatchString(strings.TrimLeftFunc(name, isMark)):
			r.fail(e.line(), "%s must be names with commas between them, not %q", e.name, name)
		case e.kind == checksLabel:
			d.Checks = append(d.Checks, name)
		case excluded:
			d.ExcludedSkills = append(d.ExcludedSkills, strings.ToLower(strings.TrimLeftFunc(name, isMark)))
		default:
			d.Skills = append(d.Skills, strings.ToLower(name))
		}
	}
	return saysMore
}

var (
	// A note follows a space, which tells it from the folder in "app/(auth)/page.tsx".
	spanOrNote = lazyPattern("`[^`]*`|\\s\\([^()]*\\)(?:[\\s,;.]|$)")
	// Commas inside quotes and glob braces separate nothing.
	listItem = lazyPattern("(?:`[^`]*`|\"[^\"]*\"|\\{[^{}]*\\}|[^,;])+")
)

// listItems splits values at commas and takes out the notes in parentheses.
// It reports whether any note says more than "(new)".
func listItems(values []string) (items []string, noted bool) {
	for _, value := range values {
		value = spanOrNote().ReplaceAllStringFunc(unbold(value), func(match string) string {
			if match[0] == '`' {
				return match
			}
			note := strings.Join(words(match), " ")
			noted = noted || note != "new" && note != "yeni"
			return strings.TrimPrefix(match[strings.LastIndex(match, ")")+1:], ".")
		})
		if inner, ok := strings.CutPrefix(value, "["); ok && strings.HasSuffix(inner, "]") {
			value = strings.TrimSuffix(inner, "]")
		}
		for _, item := range listItem().FindAllString(value, -1) {
			item = strings.TrimSpace(item)
			if item != "" {
				items = append(items, item)
			}
		}
	}
	return items, noted
}
