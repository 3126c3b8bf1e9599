package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge"
)

// rawLogBytes is enough for MaxLogBytes to be left without the times and the clean-up.
const rawLogBytes = 32 * forge.MaxLogBytes

// LogEnd follows GitHub's redirect to the host that stores logs. The HTTP client gives that host no token.
func (c *client) LogEnd(ctx context.Context, check forge.Check) (string, error) {
	job, hasLog := strings.CutPrefix(check.ID, jobPrefix)
	if !hasLog {
		return "", nil
	}
	request, err := c.api.NewRequest(ctx, http.MethodGet, fmt.Sprintf("repos/%s/actions/jobs/%s/logs", c.base, job), nil)
	if err != nil {
		return "", err
	}

	var end endWriter
	_, err = c.api.Do(request, &end)
	switch statusOf(err) {
	case http.StatusNotFound, http.StatusGone, http.StatusUnauthorized, http.StatusForbidden:
		return "", nil // it has expired, or the token may not read Actions
	}
	if err != nil {
		return "", explain(err, c.base.String())
	}
	return readable(string(end.kept)), nil
}

// endWriter keeps at least the last rawLogBytes of a text of any length.
type endWriter struct{ kept []byte }

func (w *endWriter) Write(text []byte) (int, error) {
	w.kept = append(w.kept, text...)
	if len(w.kept) > 2*rawLogBytes {
		w.kept = append(w.kept[:0], w.kept[len(w.kept)-rawLogBytes:]...)
	}
	return len(text), nil
}

// readable leaves out what Actions adds to a job's output, and keeps the end.
func readable(raw string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(raw, "\r\n", "\n")) {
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
