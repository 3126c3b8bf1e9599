package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/pulls/body"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// openOrDescribe makes sure that a pushed branch has a pull request, and that this describes the landing.
func (p *Publisher) openOrDescribe(ctx context.Context, b *Branch, landing *runner.Landing) (Action, error) {
	if p.Forge == nil {
		return Unchanged, nil
	}
	action := Unchanged
	if b.Pull().Number == 0 {
		pull, isNew, err := p.open(ctx, b, landing)
		if err != nil {
			return Failed, pushedBut(b, err)
		}
		if err := p.recordPull(b, pull); err != nil || isNew {
			return Opened, err
		}
		action = Updated
	}
	changed, err := p.describe(ctx, b, landing)
	if changed {
		action = Updated
	}
	return action, err
}

// open looks before it opens, and again if that fails: an earlier request may have been carried out although its answer was lost.
func (p *Publisher) open(ctx context.Context, b *Branch, landing *runner.Landing) (pull *forge.Pull, isNew bool, err error) {
	pull, err = p.Forge.FindPull(ctx, b.Name)
	if err != nil || pull != nil {
		return pull, false, err
	}
	text, err := p.newBody(ctx, b, landing)
	if err != nil {
		return nil, false, err
	}
	pull, err = p.Forge.OpenPull(ctx, forge.NewPull{Title: titleOf(b.Tasks, p.options.Message), Body: text, Branch: b.Name, Base: b.Pull().Base, Draft: p.options.Draft})
	if errors.Is(err, forge.ErrPullExists) || errors.Is(err, forge.ErrUnreachable) {
		if found, _ := p.Forge.FindPull(ctx, b.Name); found != nil {
			return found, !errors.Is(err, forge.ErrPullExists), nil
		}
	}
	return pull, true, err
}

// pushedBut adds to a failure how far things have come.
func pushedBut(b *Branch, err error) error {
	refusal := state.Refuse("%s has been pushed, but its pull request is not open: %v", b.Name, err).Because(err)
	if cause := new(state.Refusal); errors.As(err, &cause) && cause.Next.Format != "" && !errors.Is(err, forge.ErrUnreachable) {
		refusal.Next = cause.Next
		return refusal
	}
	return refusal.WithHint("run 'git deckent pr %s' again, which opens it", b.typed())
}

func (p *Publisher) newBody(ctx context.Context, b *Branch, landing *runner.Landing) (string, error) {
	template, err := p.template(ctx)
	if err != nil {
		return "", err
	}
	description, err := p.description(b, landing)
	if err != nil {
		return "", err
	}
	store := p.Runner.Store
	if p.options.DryRun {
		store = nil
	}
	text, fits := description.Before(template, store)
	if !fits {
		return "", state.Refuse("%d tasks are too many for the body of one pull request", len(b.Tasks)).WithHint("name fewer of them")
	}
	return text, nil
}

// describe brings our parts of the pull request's body up to date: the stack, and the tasks of the landing if there is one.
func (p *Publisher) describe(ctx context.Context, b *Branch, landing *runner.Landing) (changed bool, err error) {
	if p.Forge == nil || !b.is(state.PullOpen) {
		return false, nil
	}
	description, err := p.description(b, landing)
	if err != nil {
		return false, err
	}
	// A forge cannot edit on a condition, so the body is read at the last moment.
	pull, err := p.Forge.Pull(ctx, b.Pull().Number)
	if err != nil {
		return false, err
	}
	text, fits := description.Into(pull.Body, p.Runner.Store)
	if !fits {
		p.Runner.Notice(state.Say("the body of %s is too long to be updated", pull.URL))
	}
	if text == pull.Body {
		return false, nil
	}
	_, err = p.Forge.EditPull(ctx, pull.Number, forge.PullEdit{Body: &text})
	return err == nil, err
}

func (p *Publisher) description(b *Branch, landing *runner.Landing) (description body.Description, err error) {
	all, err := p.allBranches()
	if err != nil {
		return description, err
	}
	for _, parent := range all.beneath(b) {
		if parent.is(state.PullOpen) {
			description.Beneath = append(description.Beneath, parent.Pull().Number)
		}
	}
	for _, task := range b.Tasks {
		isInLanding := landing != nil && slices.ContainsFunc(landing.Tasks, func(t runner.LandedTask) bool { return t.ID == task.ID })
		if !isInLanding {
			continue
		}
		work := body.Work{Task: task, Closes: p.issueOf(task)}
		for _, concern := range landing.Concerns {
			if concern.ID == task.ID && !isInHistory(concern) {
				work.Concerns = append(work.Concerns, concern.Concern)
			}
		}
		description.Works = append(description.Works, work)
	}
	return description, nil
}

// issueOf names the issue from which the task was made, as a pull request refers to it.
func (p *Publisher) issueOf(task *state.Task) string {
	switch issue := task.Issue; {
	case issue == nil:
		return ""
	case strings.EqualFold(issue.Repository, p.Place.Base.String()):
		return fmt.Sprintf("#%d", issue.Number)
	default:
		return fmt.Sprintf("%s#%d", issue.Repository, issue.Number)
	}
}

// titleOf is the title with which a pull request is opened. From then on the title is the team's.
func titleOf(tasks []*state.Task, message string) string {
	subject, _, _ := strings.Cut(cmp.Or(message, runner.CommitMessage(tasks[0])), "\n")
	if len(tasks) == 1 || message != "" {
		return body.Title(subject, "")
	}
	return body.Title(subject, fmt.Sprintf(", and %d more", len(tasks)-1))
}
