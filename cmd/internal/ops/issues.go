package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/forge/connect"
	"github.com/git-deckent/git-deckent/internal/issues"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

// PlanIssues plans the open issues with the label that someone with write access wrote or labelled.
func PlanIssues(ctx context.Context, c *Caller, label string, options PlanOptions) (*Sprint, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(label) == "" {
		return nil, invalid("the label is empty").WithHint("name one, as in 'git deckent plan --issues ready'")
	}
	reader, err := openIssues(ctx, r, "plan --issues", "")
	if err != nil {
		return nil, err
	}
	b := brain.New(r)
	latest, err := b.Latest()
	if err != nil {
		return nil, err
	}
	if latest != nil && latest.Status == state.SprintPlanning { // the new plan replaces it
		reader.Live = slices.DeleteFunc(reader.Live, func(task *state.Task) bool { return task.SprintID == latest.ID && task.Path == "" })
	}
	briefs, err := reader.Labelled(ctx, label)
	if err != nil {
		r.Notice(reader.Warnings...)
		return nil, err
	}
	source := fmt.Sprintf("the issues labelled %s", label)
	view, err := b.PlanBriefs(ctx, brain.Briefs{Source: source, Tasks: briefs, Warnings: reader.Warnings}, options)
	return c.describePlan(ctx, view, options, err)
}

// withIssue makes the issue the brief's task. The user's prompt is added to it.
func withIssue(ctx context.Context, r *runner.Runner, brief state.Brief, asked NewTask) (state.Brief, error) {
	if err := cmp.Or(issues.CheckName(asked.Issue), runner.CheckPrompt(asked.Prompt)); err != nil {
		return brief, err
	}
	reader, err := openIssues(ctx, r, "run --issue", asked.Target)
	if err != nil {
		return brief, err
	}
	found, err := reader.One(ctx, asked.Issue)
	if err != nil {
		return brief, err
	}
	r.Notice(reader.Warnings...)
	brief.Title = cmp.Or(brief.Title, found.Title)
	brief.Description = found.Description
	brief.Reason = found.Reason
	brief.Issue = found.Issue
	brief.Addition = strings.TrimSpace(asked.Prompt)
	return brief, nil
}

// openIssues connects to the forge. That takes its token out of the environment, so no worker gets it.
func openIssues(ctx context.Context, r *runner.Runner, command, target string) (*issues.Reader, error) {
	if err := r.OutsideRun(command); err != nil {
		return nil, err
	}
	settings, err := r.Settings()
	if err != nil {
		return nil, err
	}
	notice := func(message state.Message) { r.Notice(message) }
	connection, err := connect.Open(ctx, connect.Request{Repo: r.Repo, Target: target, Kind: settings.ForgeKind, Notice: notice})
	if err != nil {
		return nil, err
	}
	if connection.Forge == nil {
		return nil, state.Refuse("the remote %s is on no known forge, so it has no issues to read", connection.Base.Name).
			WithHint("if it is on one, say which, as in 'git deckent config set forge.kind gitea'")
	}
	live, err := r.Store.LiveTasks()
	return &issues.Reader{Forge: connection.Forge, Place: connection.Place, Live: live}, err
}
