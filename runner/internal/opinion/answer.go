package opinion

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// Past these limits, notes are dropped before blockers, and a text is shortened.
const (
	maxFindings = 50
	maxText     = 4 << 10
	maxPath     = 1 << 10
)

type finding struct {
	Path     string         `json:"path"`
	Line     json.Number    `json:"line"`
	Severity state.Severity `json:"severity"`
	Text     string         `json:"text"`
}

func (f finding) line() int {
	line, _ := f.Line.Int64() // without one, it is about the whole file
	return int(max(line, 0))
}

var (
	objectStart = lazy.Compile(`\{\s*"`)
	findingsKey = lazy.Compile(`(?i)"findings"\s*:`)
)

// parse reads a reviewer's answer. dir is where the reviewer stood.
func parse(answer, dir string) ([]finding, error) {
	list, err := findList(answer)
	if err != nil {
		return nil, err
	}
	var findings []finding
	if err := json.Unmarshal(list, &findings); err != nil || findings == nil {
		return nil, errors.New(`"findings" is not a list of objects with a path, a line, a severity and a text`)
	}
	for i := range findings {
		if err := findings[i].tidy(dir); err != nil {
			return nil, fmt.Errorf("finding %d: %w", i+1, err)
		}
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(a.Severity, b.Severity) }) // blockers first
	return findings[:min(len(findings), maxFindings)], nil
}

// findList finds the object with "findings", which may have prose or a fence around it. That key
// must not stand anywhere else, or the object might be one that the answer only quotes from the work.
func findList(answer string) (json.RawMessage, error) {
	key := findingsKey().FindStringIndex(answer)
	if key == nil {
		return nil, errors.New(`it has no JSON object with "findings"`)
	}
	const mostTries = 100
	for _, start := range objectStart().FindAllStringIndex(answer[:key[1]], mostTries) {
		var object struct{ Findings json.RawMessage }
		decoder := json.NewDecoder(strings.NewReader(answer[start[0]:]))
		if err := decoder.Decode(&object); err != nil {
			return nil, fmt.Errorf("it is not valid JSON: %w", err)
		}
		if object.Findings == nil {
			continue
		}
		if findingsKey.MatchString(answer[start[0]+int(decoder.InputOffset()):]) {
			break
		}
		return object.Findings, nil
	}
	return nil, errors.New(`it has more or less than one JSON object with "findings"`)
}

func (f *finding) tidy(dir string) error {
	f.Severity = state.Severity(strings.ToLower(strings.TrimSpace(string(f.Severity))))
	f.Text = shortened(redact.Text(strings.TrimSpace(f.Text)), maxText)
	f.Path = strings.TrimPrefix(filepath.ToSlash(strings.TrimSpace(f.Path)), filepath.ToSlash(dir)+"/")
	f.Path = shortened(redact.Text(path.Clean(f.Path)), maxPath)
	switch {
	case f.Severity != state.SeverityBlocker && f.Severity != state.SeverityNote:
		return errors.New(`its severity is neither "blocker" nor "note"`)
	case f.Text == "":
		return errors.New("it has no text")
	}
	return nil
}

func shortened(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
