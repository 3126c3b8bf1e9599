package gitea

import (
	"context"
	"fmt"
	"io"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/joblog"
	"github.com/git-deckent/git-deckent/state"
)

// jobPage is the page of a job of Actions. Up to Gitea 1.25 its numbers
// count within the repository and the run, and are not the IDs that the API wants.
type jobPage struct{ run, job int64 }

func (p jobPage) runPath() string { return fmt.Sprintf("/actions/runs/%d", p.run) }
func (p jobPage) path() string    { return fmt.Sprintf("%s/jobs/%d", p.runPath(), p.job) }

// LogEnd gives the log of a job of Actions. It takes only numbers from the check's link, which may lead anywhere.
func (c *client) LogEnd(ctx context.Context, check forge.Check) (string, error) {
	var page jobPage
	numbers, isJob := strings.CutPrefix(strings.ToLower(check.URL), strings.ToLower(c.root+c.basePath())+"/actions/runs/")
	if _, err := fmt.Sscanf(numbers, "%d/jobs/%d", &page.run, &page.job); !isJob || err != nil {
		return "", nil
	}

	// The page's own link to the log takes no token, and so serves only for a public repository.
	path := c.basePath() + page.path() + "/logs"
	job, err := c.findJob(ctx, page, commitOf(check))
	if err == nil {
		path = c.apiPath("actions/jobs/%d/logs", job)
	} else if !isHidden(err) {
		return "", err
	}

	log, err := c.readLog(ctx, path)
	if isHidden(err) {
		return "", nil
	}
	return log, err
}

// findJob returns the ID of the job that has the page.
func (c *client) findJob(ctx context.Context, page jobPage, commit string) (int64, error) {
	job, _, err := c.api(ctx).GetRepoActionJob(c.base.Owner, c.base.Repo, page.job)
	if err == nil && strings.HasSuffix(job.HTMLURL, page.path()) {
		return job.ID, nil
	}

	run, err := c.findRun(ctx, page, commit)
	if err != nil {
		return 0, err
	}
	jobs, err := everyPage(c.base.String(), func(job *sdk.ActionWorkflowJob) int64 { return job.ID },
		func(list sdk.ListOptions) ([]*sdk.ActionWorkflowJob, *sdk.Response, error) {
			found, response, err := c.api(ctx).ListRepoActionRunJobs(c.base.Owner, c.base.Repo, run, sdk.ListRepoActionJobsOptions{ListOptions: list})
			if err != nil {
				return nil, response, err
			}
			return found.Jobs, response, nil
		})
	if err != nil {
		return 0, err
	}
	for _, job := range jobs {
		if strings.HasSuffix(job.HTMLURL, page.path()) {
			return job.ID, nil
		}
	}
	return 0, state.ErrNotFound
}

// findRun works only for the repository's owner on Gitea 1.25.
func (c *client) findRun(ctx context.Context, page jobPage, commit string) (int64, error) {
	options := sdk.ListRepoActionRunsOptions{HeadSHA: commit}
	runs, err := everyPage(c.base.String(), func(run *sdk.ActionWorkflowRun) int64 { return run.ID },
		func(list sdk.ListOptions) ([]*sdk.ActionWorkflowRun, *sdk.Response, error) {
			options.ListOptions = list
			found, response, err := c.api(ctx).ListRepoActionRuns(c.base.Owner, c.base.Repo, options)
			if err != nil {
				return nil, response, err
			}
			return found.WorkflowRuns, response, nil
		})
	if err != nil {
		return 0, err
	}
	for _, run := range runs {
		if strings.HasSuffix(run.HTMLURL, page.runPath()) {
			return run.ID, nil
		}
	}
	return 0, state.ErrNotFound
}

// readLog does without the SDK, which would hold the whole log in memory.
func (c *client) readLog(ctx context.Context, path string) (string, error) {
	response, err := c.get(ctx, path)
	if err != nil {
		return "", explain(response, err, c.base.String())
	}
	defer response.Body.Close()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		return "", nil // the page that asks for a login
	}
	var end joblog.End
	if _, err := io.Copy(&end, response.Body); err != nil {
		return "", explain(response, err, c.base.String())
	}
	return end.String(), nil
}
