package testforge

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"code.gitea.io/sdk/gitea"
)

// Pulls implements [Site]. A draft's title lacks the prefix that makes it one.
func (g *Gitea) Pulls() ([]Pull, error) {
	found, err := everyPage(func(page gitea.ListOptions) ([]*gitea.PullRequest, *gitea.Response, error) {
		return g.As(Owner).ListRepoPullRequests(g.Owner, g.Repo, gitea.ListPullRequestsOptions{ListOptions: page, State: gitea.StateAll})
	})
	pulls := []Pull{}
	for _, pull := range found {
		state := string(pull.State)
		if pull.HasMerged {
			state = "merged"
		}
		pulls = append(pulls, Pull{
			Number: int(pull.Index), Title: strings.TrimPrefix(pull.Title, "WIP: "), Body: pull.Body, State: state,
			Draft: pull.Draft, Branch: pull.Head.Name, Base: pull.Base.Name, Commit: pull.Head.Sha,
		})
	}
	slices.SortFunc(pulls, func(a, b Pull) int { return a.Number - b.Number })
	return pulls, err
}

// newestCommit returns a pull request's newest commit, once Gitea has taken in the last push.
func (g *Gitea) newestCommit(number int) (commit string, err error) {
	err = retry(func() error {
		pull, _, err := g.As(Owner).GetPullRequest(g.Owner, g.Repo, int64(number))
		if err != nil {
			return fmt.Errorf("%w: %w", errFinal, err)
		}
		commit = pull.Head.Sha
		if pull.State != gitea.StateOpen {
			return nil
		}
		branch, _, err := g.As(Owner).GetRepoBranch(pull.Head.Repository.Owner.UserName, pull.Head.Repository.Name, pull.Head.Name)
		if err != nil {
			return fmt.Errorf("%w: %w", errFinal, err)
		}
		refs, _, err := g.As(Owner).GetRepoRefs(g.Owner, g.Repo, fmt.Sprintf("pull/%d/head", number))
		if err == nil && (commit != branch.Commit.ID || commit != refs[0].Object.SHA) {
			return fmt.Errorf("pull request %d is not at %s", number, branch.Commit.ID)
		}
		return err
	})
	return commit, err
}

// EditBody implements [Site].
func (g *Gitea) EditBody(login string, pull int, body string) error {
	_, _, err := g.As(login).EditPullRequest(g.Owner, g.Repo, int64(pull), gitea.EditPullRequestOption{Body: &body})
	return err
}

// Comment implements [Site].
func (g *Gitea) Comment(login string, pull int, path string, line int, text string) error {
	if path == "" {
		_, _, err := g.As(login).CreateIssueComment(g.Owner, g.Repo, int64(pull), gitea.CreateIssueCommentOption{Body: text})
		return err
	}
	return g.submit(login, pull, gitea.CreatePullReviewOptions{
		State: gitea.ReviewStateComment, Comments: []gitea.CreatePullReviewComment{{Path: path, NewLineNum: int64(line), Body: text}},
	})
}

// Review implements [Site].
func (g *Gitea) Review(login string, pull int, decision, text string) error {
	state, known := map[string]gitea.ReviewStateType{"approve": gitea.ReviewStateApproved, "request-changes": gitea.ReviewStateRequestChanges}[decision]
	if !known {
		return fmt.Errorf("unknown decision %q", decision)
	}
	return g.submit(login, pull, gitea.CreatePullReviewOptions{State: state, Body: text})
}

func (g *Gitea) submit(login string, pull int, review gitea.CreatePullReviewOptions) (err error) {
	review.CommitID, err = g.newestCommit(pull)
	if err != nil {
		return err
	}
	_, _, err = g.As(login).CreatePullReview(g.Owner, g.Repo, int64(pull), review)
	return err
}

// Report implements [Site] with a commit status, which has no log.
func (g *Gitea) Report(pull int, check, outcome, log string) error {
	commit, err := g.newestCommit(pull)
	if err != nil {
		return err
	}
	log = strings.TrimSpace(log)
	_, _, err = g.As(Owner).CreateStatus(g.Owner, g.Repo, commit, gitea.CreateStatusOption{
		Context: check, State: gitea.StatusState(outcome), Description: log[strings.LastIndex(log, "\n")+1:],
		TargetURL: "http://ci.example.invalid/" + commit,
	})
	return err
}

// Merge implements [Site].
func (g *Gitea) Merge(login string, pull int, method string, deleteBranch bool) error {
	if _, err := g.newestCommit(pull); err != nil {
		return err
	}
	// Gitea answers in the same way while it looks for conflicts as when it has found some.
	deadline := time.Now().Add(time.Minute)
	return retry(func() error {
		merged, response, err := g.As(login).MergePullRequest(g.Owner, g.Repo, int64(pull),
			gitea.MergePullRequestOption{Style: gitea.MergeStyle(method), DeleteBranchAfterMerge: &deleteBranch})
		if merged || err != nil {
			return err
		}
		err = fmt.Errorf("merge pull request %d: %s", pull, response.Status)
		if response.StatusCode != http.StatusMethodNotAllowed || time.Now().After(deadline) {
			return fmt.Errorf("%w: %w", errFinal, err)
		}
		return err
	})
}

// Close implements [Site].
func (g *Gitea) Close(login string, pull int) error {
	_, _, err := g.As(login).EditPullRequest(g.Owner, g.Repo, int64(pull), gitea.EditPullRequestOption{State: new(gitea.StateClosed)})
	return err
}
