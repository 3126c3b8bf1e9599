package github

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Check is a check run.
type Check struct {
	Name string
	// Conclusion is in GitHub's words, or empty while the check runs.
	Conclusion   string
	Summary, Log string
	// Workflow numbers the workflow of Actions that has the job. It is 0 for another app's check.
	Workflow int
	// Suite numbers the workflow's run. A later one has a higher number.
	Suite int
}

type checkRun struct {
	stamp
	Check
	commit string
}

// status is a commit status, which is how CI outside GitHub mostly reports.
type status struct {
	stamp
	commit, name, state, description string
}

// Report makes a job of Actions.
func (s *Site) Report(number int, check, outcome, log string) error {
	if !slices.Contains([]string{"pending", "success", "failure"}, outcome) {
		return fmt.Errorf("%q is no outcome", outcome)
	}
	if outcome == "pending" {
		outcome = ""
	}
	return s.AddCheck(number, Check{Name: check, Conclusion: outcome, Log: log, Workflow: 1, Suite: 1})
}

// AddCheck reports on the pull request's newest commit. It ends a running check of that name, and else makes a new one.
func (s *Site) AddCheck(number int, check Check) error {
	return s.withPull(number, func(p *issue) error {
		for _, run := range s.checks {
			if run.is(p.commit, check) && run.Conclusion == "" {
				run.Check = check
				return nil
			}
		}
		s.checks = append(s.checks, &checkRun{s.stamp(""), check, p.commit})
		return nil
	})
}

func (run *checkRun) is(commit string, check Check) bool {
	return run.commit == commit && run.Suite == check.Suite && run.Name == check.Name
}

// AddStatus gives the pull request's newest commit a status.
func (s *Site) AddStatus(number int, name, state, description string) error {
	return s.withPull(number, func(p *issue) error {
		s.statuses = append(s.statuses, &status{s.stamp(""), p.commit, name, state, description})
		return nil
	})
}

// listCheckRuns has the latest of each name in each suite, unless it is asked for all.
func (c *call) listCheckRuns() reply {
	var found []object
	for i, run := range slices.Backward(c.checks) {
		ranAgain := slices.ContainsFunc(c.checks[i+1:], func(later *checkRun) bool { return later.is(run.commit, run.Check) })
		if run.commit == c.request.PathValue("ref") && (!ranAgain || c.query.Get("filter") == "all") {
			found = append(found, c.checkRunJSON(run))
		}
	}
	return reply{http.StatusOK, object{"total_count": len(found), "check_runs": c.page(found)}}
}

func (c *call) checkRunJSON(run *checkRun) object {
	app := "github-actions"
	if run.Workflow == 0 {
		app = "other-ci"
	}
	page := c.pageURL("actions/runs/%d/job/%d", run.Suite, run.id)
	found := c.record(run.stamp, "check-runs", object{
		"name": run.Name, "head_sha": run.commit, "external_id": "", "html_url": page, "details_url": page,
		"status": "completed", "conclusion": orNull(run.Conclusion), "started_at": run.at, "completed_at": run.at,
		"check_suite": object{"id": run.Suite}, "pull_requests": []object{},
		"output": object{"title": nil, "summary": orNull(run.Summary), "text": nil, "annotations_count": 0}.withLinks(page, "annotations"),
		"app": c.record(c.base.stamp, "apps", object{
			"slug": app, "name": app, "owner": c.userJSON(organisation), "description": nil,
			"permissions": object{}, "events": []string{},
		}).withLinks(c.root, "external html"),
	})
	if run.Conclusion == "" {
		found["status"] = "in_progress"
		found["completed_at"] = nil
	}
	return found
}

func (c *call) listWorkflowRuns() reply {
	var found []object
	listed := map[int]bool{}
	for _, run := range slices.Backward(c.checks) {
		if run.Workflow == 0 || listed[run.Suite] || run.commit != cmp.Or(c.query.Get("head_sha"), run.commit) {
			continue
		}
		listed[run.Suite] = true
		found = append(found, c.record(stamp{id: run.Suite, at: run.at}, "actions/runs", object{
			"workflow_id": run.Workflow, "check_suite_id": run.Suite, "run_number": run.Suite, "event": "pull_request",
			"head_sha": run.commit, "path": fmt.Sprintf(".github/workflows/%d.yml", run.Workflow), "display_title": "CI",
		}).
			with(c.repositoryJSON(c.base), "repository head_repository").
			with(nil, "head_branch head_commit status conclusion pull_requests").
			withLinks(c.apiURL("actions/runs/%d", run.Suite), "html jobs logs check_suite artifacts cancel rerun workflow"))
	}
	return reply{http.StatusOK, object{"total_count": len(found), "workflow_runs": c.page(found)}}
}

func (c *call) listStatuses() reply {
	var found []object
	for _, one := range slices.Backward(c.statuses) {
		if one.commit == c.request.PathValue("ref") {
			found = append(found, c.record(one.stamp, "statuses", object{
				"context": one.name, "state": one.state, "description": orNull(one.description),
			}).with(nil, "avatar_url target_url creator"))
		}
	}
	return reply{http.StatusOK, c.page(found)}
}

// job is the finished job of Actions with that ID, if its log is still kept.
func (s *Site) job(id string) *checkRun {
	for _, run := range s.checks {
		if fmt.Sprint(run.id) == id && run.Workflow != 0 && run.Conclusion != "" && run.Log != "" {
			return run
		}
	}
	return nil
}

func (c *call) redirectToLog() reply {
	id := c.request.PathValue("job_id")
	if c.job(id) == nil {
		return notFound()
	}
	c.header.Set("Location", c.logStorage.URL+"/"+id+"?sig=signature")
	return reply{status: http.StatusFound}
}

// serveLog is the other host, which stores logs as the runner writes them.
func (s *Site) serveLog(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.problem(r, "the host that stores logs was given a token")
	}
	run := s.job(strings.TrimPrefix(r.URL.Path, "/"))
	if run == nil || r.URL.Query().Get("sig") != "signature" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	fmt.Fprint(w, "\uFEFF")
	at := run.at.Format("2006-01-02T15:04:05.0000000Z")
	for line := range strings.Lines(run.Log) {
		fmt.Fprintln(w, at, strings.TrimSuffix(line, "\n"))
	}
}
