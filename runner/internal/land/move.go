package land

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/advance"
	"github.com/git-deckent/git-deckent/internal/git/operation"
	"github.com/git-deckent/git-deckent/internal/git/spelling"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/worktree"
)

// What a landing can be in the middle of.
const (
	preparing = "prepare"
	landing   = "land"
	undoing   = "undo"
)

// Mover moves branches, with their checkouts and the tasks' records. The
// branch's one step decides: all else can be finished afterwards, by any
// process. Its caller holds [state.LandLock].
type Mover struct {
	Repo  *gitops.Repo
	Store *state.Store
}

// checkoutOf returns the checkout that has the branch, or nil, and refuses one
// that is in the middle of an operation.
func (m Mover) checkoutOf(ctx context.Context, branch string) (*gitops.Checkout, error) {
	manager := worktree.NewManager(m.Repo, m.Store)
	worktrees, err := manager.Worktrees(ctx)
	var found *gitops.Checkout
	for _, candidate := range worktrees {
		if candidate.Branch != branch && candidate.Branch != "" {
			continue
		}
		checkout, openErr := manager.Home(candidate.Dir)
		switch {
		case openErr != nil && candidate.Branch == branch:
			return nil, state.Refuse("%s is checked out in %s, and %v", branch, candidate.Dir, openErr).
				WithHint("fix it with 'git worktree repair', or forget it with 'git worktree prune'")
		case openErr != nil || candidate.Branch == "" && checkout.BusyWith() != branch:
		default:
			underWay, err := checkout.Operation(ctx)
			if err != nil {
				return nil, err
			}
			if underWay == operation.IndexLocked && !advance.Blocked(checkout) {
				underWay = ""
			}
			if underWay != "" {
				return nil, state.Refuse("a git %s is in progress on %s, in %s", underWay, branch, checkout.Dir).WithHint("%s", checkout.WayOut(underWay))
			}
			if found != nil {
				return nil, state.Refuse("%s is checked out in both %s and %s, and only one could follow it", branch, found.Dir, checkout.Dir).
					WithHint("switch to another branch in one of them")
			}
			found = checkout
		}
	}
	return found, err
}

// Guard refuses to move a branch if that would touch the user's uncommitted edits.
func (m Mover) Guard(ctx context.Context, branch, from, to string) error {
	if from == "" {
		if err := spelling.RefuseTwinBranch(ctx, m.Repo.CommonDir, branch); err != nil {
			return err
		}
	}
	checkout, err := m.checkoutOf(ctx, branch)
	if checkout == nil {
		return err
	}
	if from == "" || to == "" {
		return state.Refuse("%s is checked out in %s", branch, checkout.Dir).WithHint("switch to another branch there first")
	}
	snap, err := checkout.Snapshot(ctx)
	if err != nil {
		return err
	}
	obstacles, err := checkout.Obstacles(ctx, from, to, snap.Changed)
	if len(obstacles) > 0 {
		return state.Refuse("this would overwrite your uncommitted changes in %s: %s", checkout.Dir, strings.Join(obstacles[:min(len(obstacles), 10)], ", ")).
			Because(obstacle.Remedies{obstacle.LandOnBranch.For()}).
			WithHint("commit, stash or move those files, then try again")
	}
	return err
}

// Begin puts a landing on record before its checks run, so that the command
// after a kill can tell how it ended. Calling end takes back one that got no further.
func (m Mover) Begin(branch string) (end func(), err error) {
	earlier, err := m.Store.Landings()
	if err != nil {
		return nil, err
	}
	return func() {
		now, _ := m.Store.Landings()
		if len(now) == 0 || now[len(now)-1].Doing != preparing {
			return
		}
		if err := m.Store.WriteLandings(earlier); err != nil {
			slog.Error("a write failed", "write", "take back a landing", "error", err) // the next command repairs it
		}
	}, m.Store.WriteLandings(append(earlier, state.Landing{Branch: branch, Doing: preparing, At: time.Now().UTC()}))
}

// Land ends what Begin began: it moves the branch, unless that has moved meanwhile.
func (m Mover) Land(ctx context.Context, next state.Landing) error {
	now, err := m.Repo.FirstRef(ctx, "refs/heads/"+next.Branch)
	if err != nil {
		return err
	} else if now.ID != next.Before {
		return state.Refuse("%s has moved since the checks began, so nothing has landed", next.Branch).WithHint("run the same command again")
	}
	if err := m.Guard(ctx, next.Branch, next.Before, next.After); err != nil {
		return err
	}
	landings, err := m.Store.Landings()
	if err != nil {
		return err
	}
	next.Doing = landing
	next.At = time.Now().UTC()
	return m.move(ctx, append(slices.DeleteFunc(landings, func(l state.Landing) bool { return l.Doing == preparing }), next))
}

// Last returns the landing that Undo would take back, or says why it cannot.
func (m Mover) Last(ctx context.Context) (state.Landing, error) {
	landings, err := m.Store.Landings()
	if err != nil || len(landings) == 0 {
		return state.Landing{}, cmp.Or[error](err, state.Refuse("there is no landing to take back").WithHint("see the tasks with 'git deckent list'"))
	}
	last := landings[len(landings)-1]
	now, err := m.Repo.FirstRef(ctx, "refs/heads/"+last.Branch)
	if err != nil {
		return last, err
	} else if now.ID != last.After {
		return last, state.Refuse("%s has moved on since the last landing", last.Branch).
			WithHint("take the work out with 'git revert' instead; the landing ended in %.10s", last.After)
	}
	return last, m.Guard(ctx, last.Branch, last.After, last.Before)
}

// Undo takes back the landing that Last has just returned.
func (m Mover) Undo(ctx context.Context) error {
	landings, err := m.Store.Landings()
	if err != nil {
		return err
	}
	landings[len(landings)-1].Doing = undoing
	return m.move(ctx, landings)
}

func ends(l state.Landing) (from, to string) {
	if l.Doing == undoing {
		return l.After, l.Before
	}
	return l.Before, l.After
}

func (m Mover) move(ctx context.Context, landings []state.Landing) error {
	if err := cmp.Or(ctx.Err(), m.Store.WriteLandings(landings)); err != nil {
		_, finishErr := m.Finish(context.WithoutCancel(ctx))
		return errors.Join(err, finishErr)
	}
	ctx = context.WithoutCancel(ctx)
	last := landings[len(landings)-1]
	_, to := ends(last)
	moveErr := m.moveBranch(ctx, last)
	if moveErr == nil {
		_, err := m.closeRecords(landings, last.Doing == landing)
		return err
	}
	if _, err := m.Finish(ctx); err != nil {
		return err
	}
	now, err := m.Repo.FirstRef(ctx, "refs/heads/"+last.Branch)
	if err != nil {
		return err
	}
	if moved, err := m.holds(ctx, now.ID, last); err != nil || now.ID == to || moved && last.Doing == landing {
		return err // git failed only after it had moved the branch
	}
	return state.Refuse("%s could not be moved, so nothing has changed: %v", last.Branch, moveErr).WithHint("run the same command again")
}

// moveBranch takes the branch to its other end, with the checkout that has it.
func (m Mover) moveBranch(ctx context.Context, l state.Landing) error {
	from, to := ends(l)
	if err := m.Repo.UpdateRefs(ctx, "deckent: keep", gitops.RefUpdate{Name: "refs/deckent/landings/" + l.After, New: l.After}); err != nil {
		return err
	}
	checkout, err := m.checkoutOf(ctx, l.Branch)
	if err != nil {
		return err
	}
	reason := "deckent: " + l.Doing
	if checkout == nil || from == "" || to == "" {
		return m.Repo.UpdateRefs(ctx, reason, gitops.RefUpdate{Name: "refs/heads/" + l.Branch, Old: from, New: to, Create: from == ""})
	}
	return advance.Move{Checkout: checkout, Branch: l.Branch, From: from, To: to}.Run(ctx, reason)
}
