package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/joblog"
)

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

	var end joblog.End
	_, err = c.api.Do(request, &end)
	switch statusOf(err) {
	case http.StatusNotFound, http.StatusGone, http.StatusUnauthorized, http.StatusForbidden:
		return "", nil // it has expired, or the token may not read Actions
	}
	if err != nil {
		return "", explain(err, c.base.String())
	}
	return end.String(), nil
}
