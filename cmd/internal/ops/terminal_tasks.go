package ops

import (
	"context"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// FindTaskIDs returns the id of each of the named tasks, once.
func FindTaskIDs(ctx context.Context, c *Caller, names []string) ([]state.TaskID, error) {
	_, ids, err := c.findAll(ctx, onlyTerminal, names)
	return ids, err
}

// FollowTask passes the events of each run of a task to visit, later replies
// too, and calls ended whenever the task stops running. It returns once the task is cleaned.
func FollowTask(ctx context.Context, c *Caller, name string, visit func(state.Event) error, ended func(*Task)) error {
	r, task, err := c.find(ctx, onlyTerminal, name)
	if err != nil {
		return err
	}
	id := task.ID
	seen := 0
	for {
		task, err = r.Logs(ctx, id, LogOptions{Skip: seen, Follow: true}, visit)
		if err != nil {
			return err
		}
		ended(c.recorded(task)[0])
		seen = len(task.Runs)
		cleanedBefore := task.State == state.Cleaned
		for len(task.Runs) == seen {
			if err := r.Store.AwaitChange(ctx, time.Now()); err != nil {
				return err
			}
			task, err = r.Store.Task(id)
			if err != nil || task.State == state.Cleaned && !cleanedBefore {
				return err
			}
		}
	}
}

// StandingAtEnd says where a run left its task, by the last event of its log.
func StandingAtEnd(finished state.EventParams) Standing {
	record := &state.Task{State: state.State(finished.Status), Verdict: finished.Verdict}
	record.Normalize()
	standing, _ := standingOf(taskFacts{finding: finding{View: runner.Recorded(record)}})
	return standing
}

// AdviseOnConflicts says what to type about conflicts, leaving out what would be refused now.
func AdviseOnConflicts(ctx context.Context, c *Caller, conflicts []Conflict) ([]state.Message, error) {
	if _, err := c.open(ctx, onlyTerminal); err != nil || len(conflicts) == 0 {
		return nil, err
	}
	tasks, err := ListTasks(ctx, c, false)
	updatable := map[string]bool{}
	landable := map[string]bool{}
	for _, task := range c.markConflicts(tasks, conflicts) {
		updatable[string(task.ID)] = task.State.Finished() && hasWorktree(task.View) && !task.Here && !task.facts.insideRun
		landable[string(task.ID)] = task.Can(ActionLand)
	}

	var withTarget, pairs []state.Message
	for _, conflict := range conflicts {
		a := string(conflict.A)
		b := conflict.B
		switch {
		case conflict.WithUpstream && updatable[a]:
			withTarget = append(withTarget, state.Say("take in %s with 'git pull', then bring it into the task with 'git deckent update %s --resolve'", b, a))
		case conflict.WithTarget && updatable[a]:
			withTarget = append(withTarget, state.Say("bring %s into the task with 'git deckent update %s --resolve'", b, a))
		case conflict.WithTarget:
		case landable[a] && updatable[b]:
			pairs = append(pairs, landThenUpdate(a, b))
		case landable[b] && updatable[a]:
			pairs = append(pairs, landThenUpdate(b, a))
		}
	}
	return append(withTarget, pairs[:min(len(pairs), 1)]...), err
}

func landThenUpdate(first, second string) state.Message {
	return state.Say("land one task of a pair, then update the other: 'git deckent land %s', then 'git deckent update %s --resolve'", first, second)
}
