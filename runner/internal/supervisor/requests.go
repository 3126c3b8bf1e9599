package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/consent"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// Ask implements [agent.Host].
func (s *supervisor) Ask(ctx context.Context, ask state.Ask, deliver func(state.Reply) error) error {
	ask.Summary = cmp.Or(ask.Summary, ask.Command, strings.Join(ask.Paths, ", "))
	ask.Questions = state.OrEmpty(slices.Clone(ask.Questions))
	for i, field := range ask.Questions {
		ask.Summary = cmp.Or(ask.Summary, field.Text)
		ask.Questions[i].Options = state.OrEmpty(field.Options)
	}
	s.awaitLoggedReplies()
	request := state.Request{TaskID: s.task.ID, RunID: s.job.RunID, Ask: ask, Status: state.RequestPending, AskedAt: time.Now().UTC()}
	request.Edits = nil // only a human needs them, and they would fill the log

	if reply, decided := s.decideInSandbox(ask); decided {
		return s.answerUnattended(request, reply, deliver)
	}

	if !s.job.AutoApprove {
		s.collect(ctx) // the policy and the user both go by the local worktree
	}
	policy := s.policy()
	if policy.Covers(ask) {
		request.By = "policy"
	} else if s.job.AutoApprove && ask.Kind == state.Approval {
		request.By = "auto-approve"
	}
	slog.Debug("approval", "task", s.task.ID, "request", redact.Text(ask.Summary), "decidedBy", cmp.Or(request.By, "user"))
	if request.By == "" {
		request.Edits = ask.Edits
		return s.askHuman(ctx, request, policy, deliver)
	}

	// Nobody had to look at these, so the log is their only audit trail.
	request.Reply = &state.Reply{Approved: true}
	request.RepliedAt = request.AskedAt
	s.replying.Lock()
	defer s.replying.Unlock()
	err := deliver(*request.Reply)
	markDelivery(&request, err)
	s.Emit(state.EventRequest, state.EventParams{Request: &request})
	return err
}

// awaitLoggedReplies keeps a request from being logged before the reply that led to it.
func (s *supervisor) awaitLoggedReplies() {
	s.replying.Lock()
	defer s.replying.Unlock()
}

func markDelivery(request *state.Request, err error) {
	request.Status = state.RequestFailed
	if err == nil {
		request.Status = state.RequestDelivered
		request.DeliveredAt = time.Now().UTC()
	}
}

func (s *supervisor) askHuman(ctx context.Context, request state.Request, policy consent.Policy, deliver func(state.Reply) error) error {
	s.waiting.Add(1)
	defer s.waiting.Add(-1)
	if limit := time.Duration(s.job.Settings.ApprovalTimeout); limit > 0 {
		request.ExpiresAt = request.AskedAt.Add(limit)
	}
	if _, err := s.store.UpdateTask(s.task.ID, func(t *state.Task) error {
		if !t.State.Active() {
			return errCancelled
		}
		request.ID = fmt.Sprintf("%s-r%d", t.ID, len(t.Requests)+1)
		t.Requests = append(t.Requests, journal.RedactRequest(request))
		t.State = state.AwaitingInput
		return nil
	}); err != nil {
		return err
	}
	s.Emit(state.EventRequest, state.EventParams{Request: &request})
	s.setActivity(state.AgentPaused, "waiting for a human")
	s.notifier.Request(request)

	if err := s.awaitReply(ctx, request, policy); err != nil {
		s.closeRequest(request.ID, func(r *state.Request) { r.Status = state.RequestWithdrawn })
		return err
	}
	s.replying.Lock()
	defer s.replying.Unlock()
	reply, err := s.store.TakeReply(request)
	if err == nil {
		err = deliver(reply)
	}
	s.closeRequest(request.ID, func(r *state.Request) { markDelivery(r, err) })
	return err
}

func (s *supervisor) closeRequest(id string, change func(*state.Request)) {
	task, err := s.store.EditTask(s.task.ID, func(t *state.Task) {
		if request := t.Request(id); request.Open() {
			change(request)
			request.Edits = nil // the log still has them
		}
		t.ResumeIfAnswered()
	})
	s.writes.check("close a request", err)
	if err != nil || !task.State.Active() {
		return
	}
	s.Emit(state.EventRequest, state.EventParams{Request: task.Request(id)})
	if task.State == state.Running {
		s.setActivity(state.AgentCoding, "working")
	}
}

// dropRequests closes what a run that has ended left open.
func dropRequests(store *state.Store, task *state.Task, status state.RequestStatus) {
	for i, request := range task.Requests {
		if request.Open() {
			task.Requests[i].Status = status
			task.Requests[i].Edits = nil
			_, _ = store.TakeReply(request)
		}
	}
}
