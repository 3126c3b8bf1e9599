package state

import "slices"

// State is where a task stands.
type State string

// The states of a task.
const (
	Draft            State = "DRAFT" // planned, and waiting to be confirmed
	Todo             State = "TODO"
	Open             State = "OPEN" // a worktree for hand work
	CreatingWorktree State = "CREATING_WORKTREE"
	Running          State = "RUNNING" // set-up and checks included
	AwaitingInput    State = "AWAITING_INPUT"
	Paused           State = "PAUSED"
	Review           State = "REVIEW" // the worker ended well, whatever the verdict
	MergeReady       State = "MERGE_READY"
	Done             State = "DONE" // landed, or marked done
	Failed           State = "FAILED"
	Cancelled        State = "CANCELLED"
	WorktreeFailed   State = "WORKTREE_FAILED" // a lost worker or a failed set-up
	CleanupFailed    State = "CLEANUP_FAILED"
	Cleaned          State = "CLEANED"
)

// finished lists the states in which nothing runs or is waiting to.
var finished = []State{Open, Review, MergeReady, Done, Failed, Cancelled, WorktreeFailed}

// moves is the state machine: where each state may lead.
var moves = map[State][]State{
	Draft:            {Todo, Cancelled},
	Todo:             {CreatingWorktree, Running, Paused, Review, Failed, Cancelled, WorktreeFailed},
	CreatingWorktree: {Todo, Open, Failed, WorktreeFailed},
	Running:          {AwaitingInput, Paused, Review, Failed, Cancelled, WorktreeFailed},
	AwaitingInput:    {Running, Paused, Review, Failed, Cancelled, WorktreeFailed},
	Paused:           {Todo, CreatingWorktree, Running, Review, Failed, Cancelled},
	Open:             {Running, MergeReady, Done, CleanupFailed, Cleaned},
	Review:           {Running, MergeReady, Done, CleanupFailed, Cleaned},
	MergeReady:       {Running, Review, Done, CleanupFailed, Cleaned},
	Done:             {Running, Open, Review, MergeReady, Failed, Cancelled, WorktreeFailed, CleanupFailed, Cleaned},
	Failed:           {Todo, Running, Review, MergeReady, Done, CleanupFailed, Cleaned},
	Cancelled:        {Todo, Running, Review, MergeReady, Done, CleanupFailed, Cleaned},
	WorktreeFailed:   {Todo, Running, Review, MergeReady, Done, CleanupFailed, Cleaned},
	CleanupFailed:    append([]State{Cleaned}, finished...),
	Cleaned:          append([]State{CleanupFailed}, finished...),
}

// CanBecome reports whether the state machine allows the move.
func (s State) CanBecome(next State) bool { return s == next || slices.Contains(moves[s], next) }

// Finished reports whether nothing runs or is waiting to, and the task has not
// been cleaned.
func (s State) Finished() bool { return slices.Contains(finished, s) }

// Active reports whether a live process must be holding the task's lock.
func (s State) Active() bool { return s == CreatingWorktree || s == Running || s == AwaitingInput }

// Waiting reports whether the task has yet to be started or resumed.
func (s State) Waiting() bool { return s == Draft || s == Todo || s == Paused }

// Verdict is the judgement of one tree.
type Verdict string

// The verdicts, from best to worst.
const (
	VerdictDone     Verdict = "DONE"
	VerdictTechDebt Verdict = "GO_WITH_TECH_DEBT"
	VerdictNoGo     Verdict = "NO_GO"
)

// Passed reports whether the work was accepted, with or without debt.
func (v Verdict) Passed() bool { return v == VerdictDone || v == VerdictTechDebt }

// Status is Deckent's coarser view of a task. It is derived, never set.
type Status string

// The statuses of a task.
const (
	StatusDraft       Status = "DRAFT"
	StatusPending     Status = "PENDING"
	StatusClaimed     Status = "CLAIMED"
	StatusExecuting   Status = "EXECUTING"
	StatusTesting     Status = "TESTING"
	StatusDocumenting Status = "DOCUMENTING"
	StatusDone        Status = "DONE"
	StatusNoGo        Status = "NO_GO"
	StatusPaused      Status = "PAUSED"
)

func (t *Task) deriveStatus() Status {
	state := t.State
	if t.Recovery != nil && !state.Finished() {
		state = t.Recovery.StateBefore
	}
	running := state == Running || state == AwaitingInput
	switch {
	case state == Draft:
		return StatusDraft
	case state == Paused:
		return StatusPaused
	case state == Todo && t.AssignedWorker == "":
		return StatusPending
	case state == Todo, state == CreatingWorktree, state == Open && t.Verdict == "":
		return StatusClaimed
	case running && (t.Activity == AgentTesting || t.Activity == AgentEvaluating):
		return StatusTesting
	case running && t.Activity == AgentDocumenting:
		return StatusDocumenting
	case running:
		return StatusExecuting
	case state == Done:
		return StatusDone
	case state == Failed, state == Cancelled, state == WorktreeFailed, t.Verdict == VerdictNoGo:
		return StatusNoGo
	}
	return StatusDone
}
