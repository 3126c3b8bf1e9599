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

var answerStart = lazy.Compile(`\{\s*"`)

// parse finds the one object with "findings" in an answer, which may have prose or a fence around it.
// Two are refused, since one of them may be quoted from the work. dir is where the reviewer stood.
func parse(answer, dir string) ([]finding, error) {
	var lists []json.RawMessage
	for rest := answer; ; {
		at := answerStart().FindStringIndex(rest)
		if at == nil {
			break
		}
		rest = rest[at[0]:]
		var object struct{ Findings json.RawMessage }
		decoder := json.NewDecoder(strings.NewReader(rest))
		if err := decoder.Decode(&object); err != nil && startsAnswer.MatchString(rest) {
			return nil, fmt.Errorf("it is not valid JSON: %w", err)
		} else if err != nil {
			rest = rest[1:]
			continue
		}
		if object.Findings != nil {
			lists = append(lists, object.Findings)
		}
		rest = rest[decoder.InputOffset():]
	}
	if len(lists) != 1 {
		return nil, fmt.Errorf(`it has %d JSON objects with "findings", and not one`, len(lists))
	}

	var findings []finding
	if err := json.Unmarshal(lists[0], &findings); err != nil || findings == nil {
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

var startsAnswer = lazy.Compile(`^\{\s*"findings"`)

func (f *finding) tidy(dir string) error {
	f.Severity = state.Severity(strings.ToLower(strings.TrimSpace(string(f.Severity))))
	f.Text = shortened(redact.Text(strings.TrimSpace(f.Text)), maxText)
	f.Path = shortened(path.Clean(strings.TrimPrefix(filepath.ToSlash(strings.TrimSpace(f.Path)), filepath.ToSlash(dir)+"/")), maxPath)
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
