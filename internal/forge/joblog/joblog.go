// Package joblog keeps the readable end of a job's log, as GitHub's and Gitea's Actions write it.
package joblog

import (
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge"
)

// rawLogBytes is enough for MaxLogBytes to be left without the times and the clean-up.
const rawLogBytes = 32 * forge.MaxLogBytes

// End is a writer that keeps the end of a log of any length.
type End struct{ kept []byte }

func (w *End) Write(text []byte) (int, error) {
	w.kept = append(w.kept, text...)
	if len(w.kept) > 2*rawLogBytes {
		w.kept = append(w.kept[:0], w.kept[len(w.kept)-rawLogBytes:]...)
	}
	return len(text), nil
}

// String leaves out what Actions adds to a job's output, and returns at most [forge.MaxLogBytes].
func (w *End) String() string {
	var text strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(string(w.kept), "\r\n", "\n")) {
		text.WriteString(withoutTime(line))
	}
	log := withoutCleanUp(strings.ToValidUTF8(text.String(), "\uFFFD"))
	if len(log) <= forge.MaxLogBytes {
		return log
	}

	log = log[len(log)-forge.MaxLogBytes:]
	if _, wholeLines, _ := strings.Cut(log, "\n"); len(wholeLines) > len(log)/2 {
		return wholeLines
	}
	return strings.ToValidUTF8(log, "") // a long line is cut, perhaps inside a character
}

func withoutTime(line string) string {
	line = strings.TrimPrefix(line, "\uFEFF")
	first, rest, _ := strings.Cut(line, " ")
	if _, err := time.Parse(time.RFC3339Nano, first); err != nil {
		return line
	}
	return rest
}

// withoutCleanUp drops the steps that tidy up after the last error. They would crowd it out.
func withoutCleanUp(log string) string {
	lastError := strings.LastIndex(log, "##[error]")
	if lastError < 0 {
		return log
	}
	cleanUp := strings.Index(log[lastError:], "\nPost job cleanup.\n")
	if cleanUp < 0 {
		return log
	}
	return log[:lastError+cleanUp+1]
}
