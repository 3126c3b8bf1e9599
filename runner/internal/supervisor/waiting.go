package supervisor

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/allowlist"
	"github.com/git-deckent/git-deckent/runner/internal/consent"
	"github.com/git-deckent/git-deckent/runner/internal/executor"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/state"
)

// What an agent hears when approval_timeout has passed.
const (
	notApprovedInTime = "Nobody answered within %s, so this is not approved. Go on without it, or stop and say what you needed."
	notAnsweredInTime = "Nobody answered within %s; choose, and say what you assumed."
)

// Policy returns what a run may do unasked. The user's own patterns are not frozen
// with the job, so that a new one applies at once. After an error it lacks only those.
func Policy(repo *gitops.Repo, store *state.Store, task *state.Task, job *state.Job) (consent.Policy, error) {
	patterns, err := allowlist.Read(repo.CommonDir)
	policy := consent.For(task, job, WorkersResultFile(store, task, job.RunID), patterns)
	if task.Executor != "" {
		policy.ContainerDir = executor.Dir
	}
	return policy, err
}

func (s *supervisor) policy() consent.Policy {
	policy, err := Policy(s.repo, s.store, s.task, s.job)
	if err != nil {
		slog.Debug("the user's patterns are left out", "error", err)
	}
	return policy
}

// awaitReply returns once a reply is posted: by the user, by a pattern that they have added since, or by the deadline.
// judgedBy is the policy that has not covered the request.
func (s *supervisor) awaitReply(ctx context.Context, request state.Request, judgedBy consent.Policy) error {
	for {
		readAt := time.Now()
		if task, err := s.store.Task(s.task.ID); err == nil && task.Request(request.ID).Status == state.RequestReplied {
			return nil
		}
		policy := s.policy()
		switch {
		case !policy.SamePatterns(judgedBy) && policy.Covers(request.Ask):
			s.replyForUser(request, "policy", state.Reply{Approved: true})
		case !request.ExpiresAt.IsZero() && readAt.After(request.ExpiresAt):
			if s.replyForUser(request, "timeout", lateReply(request.Ask, time.Duration(s.job.Settings.ApprovalTimeout))) {
				s.warnOfTimeout(request.Ask)
			}
		default:
			judgedBy = policy
		}
		if err := s.store.AwaitChange(ctx, readAt); err != nil {
			return err
		}
	}
}

func lateReply(ask state.Ask, limit time.Duration) state.Reply {
	if ask.Kind == state.Question {
		return answerAlike(ask, fmt.Sprintf(notAnsweredInTime, limit))
	}
	return state.Reply{Reason: fmt.Sprintf(notApprovedInTime, limit)}
}

// warnOfTimeout tells whoever reviews the work that it was done without their word. Asking again adds no warning.
func (s *supervisor) warnOfTimeout(ask state.Ask) {
	rejected := state.Say("this was rejected, since approval_timeout passed: %s", oneLine(ask.Summary)).String()
	if ask.Kind != state.Question && !slices.Contains(s.currentRun().Warnings, rejected) {
		s.warn(rejected)
	}
	for _, field := range ask.Questions {
		s.warnOfAssumption(state.Say("approval_timeout passed, so the worker chose by itself: %s", oneLine(field.Text)).String())
	}
}

// replyForUser does nothing if the user's own reply has come first.
func (s *supervisor) replyForUser(request state.Request, by string, reply state.Reply) (replied bool) {
	_, err := s.store.UpdateTask(s.task.ID, func(t *state.Task) error {
		if t.Request(request.ID).Status != state.RequestPending {
			return nil
		}
		replied = true
		return RecordReply(s.store, t, request.ID, by, reply)
	})
	s.writes.check("reply to a request", err)
	return replied && err == nil
}

// RecordReply notes the reply to a pending request, and posts it. The caller is updating the task.
func RecordReply(store *state.Store, task *state.Task, requestID, by string, reply state.Reply) error {
	stored := task.Request(requestID)
	stored.Status = state.RequestReplied
	stored.Reply = &reply
	stored.By = by
	stored.RepliedAt = time.Now().UTC()
	*stored = journal.RedactRequest(*stored)
	task.ResumeIfAnswered()
	return store.PostReply(*stored, reply)
}
