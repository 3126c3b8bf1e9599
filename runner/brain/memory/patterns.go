package memory

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// pattern is a kind of violation that sprints have met.
type pattern struct {
	Pattern     string `json:"pattern"`
	Occurrences int    `json:"occurrences"`
	First       string `json:"firstDetectedInSprint"`
	Last        string `json:"lastDetectedInSprint"`
	Resolved    bool   `json:"resolved"`

	extra map[string]json.RawMessage // the fields that a person added
}

func parsePatterns(name, text string) ([]pattern, error) {
	if blank(text) {
		return nil, nil
	}
	var patterns []pattern
	var fields []map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal([]byte(text), &patterns), json.Unmarshal([]byte(text), &fields)); err != nil {
		return nil, malformedJSON(name, text, err)
	}
	for i := range patterns {
		patterns[i].extra = without(fields[i], "pattern", "occurrences", "firstDetectedInSprint", "lastDetectedInSprint", "resolved")
	}
	return patterns, nil
}

// formatPatterns gives each pattern one line. None is indented, since Prettier
// reads the file as Markdown, and would take the indentation out.
func formatPatterns(patterns []pattern) string {
	if len(patterns) == 0 {
		return "[]\n"
	}
	var objects []string
	for _, p := range patterns {
		objects = append(objects, withExtra(p, p.extra))
	}
	return "[\n" + strings.Join(objects, ",\n") + "\n]\n"
}

func (f *Files) editPatterns(name string, change func([]pattern) ([]pattern, error)) error {
	return f.edit(name, func(old string) (string, error) {
		patterns, err := parsePatterns(name, old)
		if err != nil {
			return "", err
		}
		before := formatPatterns(patterns)
		patterns, err = change(patterns)
		if err != nil {
			return "", err
		}
		if text := formatPatterns(patterns); text != before || len(splitLines(old)) > PatternsMaxLines {
			return withLineEndsOf(old, text), nil
		}
		return old, nil
	})
}

// RecordPatterns counts the sprint's violations by kind, each once however long
// it lasted, and resolves the patterns not seen for [PatternDecaySprints].
func (f *Files) RecordPatterns(o Outcome) error {
	return f.recordOutcome(o, func() error {
		return f.editPatterns(patternsFile, func(patterns []pattern) ([]pattern, error) {
			seen := map[string]int{}
			for _, v := range distinct(o.Violations) {
				kind := string(v.Type)
				seen[kind]++
				if !slices.ContainsFunc(patterns, func(p pattern) bool { return p.Pattern == kind }) {
					patterns = append(patterns, pattern{Pattern: kind, First: o.SprintID})
				}
			}
			for i := range patterns {
				p := &patterns[i]
				if seen[p.Pattern] > 0 && p.Last != o.SprintID {
					p.Occurrences += seen[p.Pattern]
					p.Last = o.SprintID
					p.Resolved = false
				} else if last := sprintNumber(p.Last); last > 0 && sprintNumber(o.SprintID)-last >= PatternDecaySprints {
					p.Resolved = true
				}
			}
			return patterns, nil
		})
	})
}

func (f *Files) archivePatterns() (archived int, err error) {
	err = f.editPatterns(patternsFile, func(patterns []pattern) ([]pattern, error) {
		going := slices.DeleteFunc(slices.Clone(patterns), func(p pattern) bool { return !p.Resolved })
		archived = len(going)
		if archived == 0 {
			return patterns, nil
		}
		err := f.editPatterns(archiveDir+"/PATTERNS-ARCHIVE.md", func(archive []pattern) ([]pattern, error) {
			for _, p := range going {
				if !slices.ContainsFunc(archive, func(old pattern) bool { return withExtra(old, old.extra) == withExtra(p, p.extra) }) {
					archive = append(archive, p)
				}
			}
			return archive, nil
		})
		return slices.DeleteFunc(patterns, func(p pattern) bool { return p.Resolved }), err
	})
	if err != nil {
		return 0, err
	}
	return archived, nil
}
