package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// jobPrefix starts the ID of a check that is a job of GitHub Actions. Only those have a log.
const jobPrefix = "job-"

// Checks joins GitHub's two kinds: check runs, and the older commit statuses.
func (c *client) Checks(ctx context.Context, commit string) ([]forge.Check, error) {
	runs, err := c.checkRuns(ctx, commit)
	if err != nil {
		return nil, explain(err, c.base.String()+"@"+commit)
	}
	statuses, err := c.statuses(ctx, commit)
	if err != nil {
		return nil, explain(err, c.base.String()+"@"+commit)
	}
	checks := slices.Concat(runs, statuses)
	slices.SortStableFunc(checks, func(a, b forge.Check) int { return strings.Compare(a.Name, b.Name) })
	return checks, nil
}

func (c *client) checkRuns(ctx context.Context, commit string) ([]forge.Check, error) {
	runs, err := everyPage(func(page gh.ListOptions) ([]*gh.CheckRun, *gh.Response, error) {
		options := &gh.ListCheckRunsOptions{Filter: new("latest"), ListOptions: page}
		found, response, err := c.api.Checks.ListCheckRunsForRef(ctx, c.base.Owner, c.base.Repo, commit, options)
		return found.GetCheckRuns(), response, err
	})
	if err != nil {
		return nil, err
	}
	replaced, err := c.replacedSuites(ctx, commit, runs)
	if err != nil {
		return nil, err
	}

	var checks []forge.Check
	for _, run := range runs {
		if !replaced[suiteOf(run)] && !stoppedByAnother(run, runs) {
			checks = append(checks, checkOf(run))
		}
	}
	return checks, nil
}

// replacedSuites finds the runs of a workflow that a newer run on the same commit has replaced.
// Each is a suite of its own, so "latest" keeps them. A job's name would not tell: two workflows may both have a "test".
func (c *client) replacedSuites(ctx context.Context, commit string, runs []*gh.CheckRun) (map[int64]bool, error) {
	matters := slices.ContainsFunc(runs, func(run *gh.CheckRun) bool { return isJob(run) && stateOfRun(run) == state.CIFailed })
	if !matters {
		return nil, nil
	}
	workflowRuns, err := everyPage(func(page gh.ListOptions) ([]*gh.WorkflowRun, *gh.Response, error) {
		options := &gh.ListWorkflowRunsOptions{HeadSHA: commit, ListOptions: page}
		found, response, err := c.api.Actions.ListRepositoryWorkflowRuns(ctx, c.base.Owner, c.base.Repo, options)
		return found.GetWorkflowRuns(), response, err
	})
	if statusOf(err) == http.StatusForbidden || statusOf(err) == http.StatusNotFound {
		return nil, nil // the token may not read Actions, so every failure counts
	}

	replaced := map[int64]bool{}
	for _, old := range workflowRuns {
		replaced[old.GetCheckSuiteID()] = slices.ContainsFunc(workflowRuns, func(other *gh.WorkflowRun) bool {
			return other.GetID() > old.GetID() && other.GetWorkflowID() == old.GetWorkflowID() && other.GetEvent() == old.GetEvent()
		})
	}
	return replaced, err
}

// stoppedByAnother is true of a job that was cancelled beside one that failed, as in a matrix. It has nothing to add.
func stoppedByAnother(run *gh.CheckRun, runs []*gh.CheckRun) bool {
	return run.GetConclusion() == "cancelled" && slices.ContainsFunc(runs, func(other *gh.CheckRun) bool {
		return other.GetConclusion() == "failure" && suiteOf(other) == suiteOf(run)
	})
}

func suiteOf(run *gh.CheckRun) int64 { return run.GetCheckSuite().GetID() }

func isJob(run *gh.CheckRun) bool { return run.GetApp().GetSlug() == "github-actions" }

func checkOf(run *gh.CheckRun) forge.Check {
	prefix := "run-"
	if isJob(run) {
		prefix = jobPrefix
	}
	summary := strings.TrimSpace(run.GetOutput().GetTitle() + "\n" + run.GetOutput().GetSummary())
	if conclusion := run.GetConclusion(); conclusion != "success" && conclusion != "failure" {
		summary = strings.TrimSpace(strings.ReplaceAll(conclusion, "_", " ") + "\n" + summary)
	}
	return forge.Check{
		ID:      fmt.Sprint(prefix, run.GetID()),
		Name:    run.GetName(),
		State:   stateOfRun(run),
		Summary: summary,
		URL:     cmp.Or(run.GetHTMLURL(), run.GetDetailsURL()),
	}
}

func stateOfRun(run *gh.CheckRun) state.CIState {
	if run.GetStatus() != "completed" {
		return state.CIPending
	}
	switch run.GetConclusion() {
	case "success", "neutral", "skipped": // what GitHub accepts of a required check
		return state.CIPassed
	case "failure", "timed_out", "startup_failure", "cancelled": // Actions cancels a job that runs out of time
		return state.CIFailed
	default: // "action_required" and "stale" wait for a person, not for a fix
		return state.CIPending
	}
}

func (c *client) statuses(ctx context.Context, commit string) ([]forge.Check, error) {
	newestFirst, err := everyPage(func(page gh.ListOptions) ([]*gh.RepoStatus, *gh.Response, error) {
		return c.api.Repositories.ListStatuses(ctx, c.base.Owner, c.base.Repo, commit, &page)
	})
	if err != nil {
		return nil, err
	}

	var checks []forge.Check
	for _, status := range newestFirst {
		// GitHub ignores the case of a status's name.
		if slices.ContainsFunc(checks, func(newer forge.Check) bool { return strings.EqualFold(newer.Name, status.GetContext()) }) {
			continue
		}
		checks = append(checks, forge.Check{
			ID:      fmt.Sprint("status-", status.GetID()),
			Name:    status.GetContext(),
			State:   stateOfStatus(status),
			Summary: status.GetDescription(),
			URL:     status.GetTargetURL(),
		})
	}
	return checks, nil
}

func stateOfStatus(status *gh.RepoStatus) state.CIState {
	switch status.GetState() {
	case "success":
		return state.CIPassed
	case "failure", "error":
		return state.CIFailed
	default:
		return state.CIPending
	}
}
