package land

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/git-deckent/git-deckent/internal/git/advance"
	"github.com/git-deckent/git-deckent/state"
)

// Unfinished reports whether the last landing or undoing has yet to be finished.
func Unfinished(store *state.Store) bool {
	landings, _ := store.Landings()
	return len(landings) > 0 && landings[len(landings)-1].Doing != ""
}

// Finish brings the checkout and the records in step with wherever the branch
// is, and says which way it went.
func (m Mover) Finish(ctx context.Context) (state.Message, error) {
	landings, err := m.Store.Landings()
	if err != nil || len(landings) == 0 || landings[len(landings)-1].Doing == "" {
		return state.Message{}, err
	}
	last := landings[len(landings)-1]
	slog.Debug("repair", "interrupted", "landing", "branch", last.Branch, "step", last.Doing)
	if last.Doing == preparing {
		if err := dropHookBranch(ctx, m.Repo, m.Store); err != nil {
			return state.Message{}, err
		}
		return m.closeRecords(landings, false)
	}
	now, err := m.Repo.FirstRef(ctx, "refs/heads/"+last.Branch)
	if err != nil {
		return state.Message{}, err
	}
	landed, err := m.holds(ctx, now.ID, last)
	if err != nil {
		return state.Message{}, err
	}
	if err := m.repairCheckout(ctx, last, now.ID); err != nil {
		return state.Message{}, err
	}
	return m.closeRecords(landings, landed)
}

// holds reports whether a branch that stands at the commit now has the landing.
func (m Mover) holds(ctx context.Context, now string, l state.Landing) (bool, error) {
	if now == "" {
		return false, nil
	}
	return m.Repo.IsAncestor(ctx, l.After, now)
}

// repairCheckout brings the branch's checkout in step with the commit now.
func (m Mover) repairCheckout(ctx context.Context, l state.Landing, now string) error {
	from, to := ends(l)
	if from == "" || to == "" {
		return nil
	}
	checkout, err := m.checkoutOf(ctx, l.Branch)
	if err != nil && now != to {
		return nil // git is at work there, so no lock of ours is in its way
	}
	if checkout != nil {
		err = advance.Move{Checkout: checkout, Branch: l.Branch, From: from, To: to}.Repair(ctx, now)
	}
	if err == nil || now != to {
		return err
	}

	wayOut := state.Say("remove the cause")
	refusal := new(state.Refusal)
	edited := new(advance.EditedError)
	if errors.As(err, &refusal) {
		wayOut = refusal.Next
	} else if errors.As(err, &edited) {
		wayOut = state.Say("you have edited the old versions of those; save your edits elsewhere, and take the new versions with 'git checkout -- FILE'")
	}
	return state.Refuse("%s has moved, but its files have yet to follow: %v", l.Branch, err).
		WithHint("%v; the next git deckent command then brings them forward", wayOut)
}

// closeRecords makes the tasks' records and the last landing's say how that has ended.
func (m Mover) closeRecords(landings []state.Landing, landed bool) (state.Message, error) {
	last := &landings[len(landings)-1]
	for _, part := range last.Tasks {
		if _, err := m.Store.EditTask(part.Task, func(t *state.Task) { record(t, *last, part, landed) }); err != nil {
			return state.Message{}, err
		}
	}
	if last.Made != nil {
		made := last.MadeBefore
		if landed {
			made = last.Made
		}
		if err := RecordBranch(m.Store, last.Branch, made); err != nil {
			return state.Message{}, err
		}
	}
	last.Doing = ""
	outcome := state.Say("an interrupted 'land' was repaired: the work has landed on %s, at %.10s", last.Branch, last.After)
	if !landed {
		outcome = state.Say("an interrupted 'land' was repaired: the work has not landed, and %s is as it was before", last.Branch)
		landings = landings[:len(landings)-1]
	}
	return outcome, m.Store.WriteLandings(landings)
}

// record makes a task's record say that its part has landed, or has not.
func record(task *state.Task, l state.Landing, part state.LandedTask, landed bool) {
	current := &task.State
	if task.Recovery != nil {
		current = &task.Recovery.StateBefore
	}
	task.Lineage.Landed = slices.DeleteFunc(task.Lineage.Landed, func(work state.LandedWork) bool { return work == part.LandedWork })
	// If the task added nothing, what the branch holds may be someone else's equal change.
	if landed && part.Commit != "" {
		task.Lineage.Landed = append(task.Lineage.Landed, part.LandedWork)
		// Work that is only published has yet to be accepted, and may get replies from outside.
		task.Sandboxed = task.Sandboxed && l.Made != nil
	}
	if part.Published != nil {
		task.Published = part.PublishedBefore
		if landed {
			task.Published = part.Published
		}
	}
	if !landed && part.WasSandboxed {
		task.Sandboxed = true
	}
	if landed && *current == part.StateBefore {
		*current = state.Done
	} else if !landed && *current == state.Done {
		*current = part.StateBefore
	}
}
