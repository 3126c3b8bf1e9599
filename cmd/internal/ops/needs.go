package ops

import (
	"fmt"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// NeedKind says what is wanted of the user.
type NeedKind string

// The kinds of need, the most pressing first.
const (
	NeedRequest    NeedKind = "request"    // an agent waits for an approval or an answer
	NeedCheckpoint NeedKind = "checkpoint" // a sprint waits for a decision
	NeedPull       NeedKind = "pull"       // a pull request will not be merged unless the user acts
	NeedFailure    NeedKind = "failure"    // a task has failed, and nobody has dealt with it
	NeedReview     NeedKind = "review"     // finished work waits to be read
)

// Need is one thing that waits for the user.
type Need struct {
	Kind NeedKind `json:"kind"`
	// Key differs for each time that the user is needed.
	Key       string       `json:"key"`
	TaskID    state.TaskID `json:"taskId,omitempty"`
	RequestID string       `json:"requestId,omitempty"`
	SprintID  string       `json:"sprintId,omitempty"`
}

// Checkpoint is the point at which a sprint waits for the user's decision.
type Checkpoint struct {
	SprintID string `json:"sprintId"`
	state.Checkpoint
	// TaskIDs names, at a fix checkpoint, the tasks that wait for a fix run.
	TaskIDs []state.TaskID `json:"taskIds,omitempty"`
}

// waitingCheckpoint returns nil unless the sprint waits at one.
func waitingCheckpoint(sprint *state.Sprint) *Checkpoint {
	if sprint == nil || sprint.Status == state.SprintComplete {
		return nil
	}
	undecided := sprint.Undecided()
	if undecided == nil || undecided.Status != state.CheckpointPending {
		return nil
	}
	return &Checkpoint{SprintID: sprint.ID, Checkpoint: *undecided}
}

func needOf(task taskFacts, standing Standing) NeedKind {
	switch {
	case task.State == state.AwaitingInput:
		return NeedRequest
	case pullNeedsUser(task):
		return NeedPull
	case standing == Failed && task.retried:
		return "" // whoever retried it has dealt with its failure
	case standing == Failed, task.State == state.CleanupFailed, standing == NeedsYou && task.Broken != "":
		return NeedFailure
	case standing == NeedsYou, standing == Passed && task.State != state.MergeReady && (isUnread(task) || !isRead(task)):
		return NeedReview
	}
	return ""
}

// needsOf lists the requests, oldest first, then the checkpoint, then the tasks in their order.
func needsOf(tasks []*Task, checkpoint *Checkpoint) []Need {
	needs := []Need{}
	for _, request := range pendingRequests(tasks) {
		needs = append(needs, Need{Kind: NeedRequest, Key: request.ID, TaskID: request.TaskID, RequestID: request.ID})
	}
	if checkpoint != nil {
		key := fmt.Sprintf("%s %s %d", checkpoint.SprintID, checkpoint.Phase, checkpoint.At.UnixMilli())
		needs = append(needs, Need{Kind: NeedCheckpoint, Key: key, SprintID: checkpoint.SprintID})
	}
	for _, task := range tasks {
		key := fmt.Sprintf("%s %s %d", task.ID, task.State, len(task.Runs))
		if pull := task.PullRequest; task.Needs == NeedPull {
			key += fmt.Sprintf(" %s %s %s", pull.State, pull.Commit, pull.Waiting)
		}
		if task.Needs != "" && task.Needs != NeedRequest {
			needs = append(needs, Need{Kind: task.Needs, Key: key, TaskID: task.ID})
		}
	}
	return needs
}

func pendingRequests(tasks []*Task) []state.Request {
	pending := []state.Request{}
	for _, task := range tasks {
		pending = append(pending, task.Pending()...)
	}
	slices.SortStableFunc(pending, func(a, b state.Request) int { return a.AskedAt.Compare(b.AskedAt) })
	return pending
}
