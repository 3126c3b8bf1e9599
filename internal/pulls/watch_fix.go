package pulls

import (
	"context"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/state"
)

// refusedPush keeps a watch from running the same checks, with the same outcome, in every round.
type refusedPush struct {
	err error
	at  time.Time
	// tasks is how the pull request's tasks stood.
	tasks string
}

// dealWithFixes looks at the work that the pull request lacks. A watch pushes it if all of it is fit for that.
func (v *visit) dealWithFixes(ctx context.Context) error {
	if v.holdAll.Format != "" {
		return nil
	}
	trees, err := v.unpushedTrees(ctx)
	if err != nil || len(trees) == 0 {
		return err
	}
	var fixes []*reply
	for _, task := range v.branch.Tasks {
		if trees[task.ID] == "" {
			continue
		}
		why, err := v.whyNotPushed(ctx, task, trees[task.ID])
		if err != nil {
			return err
		}
		if why.Format != "" {
			v.workWaits = state.Say("%v; read it with 'git deckent review %s', and push it with 'git deckent pr %s'", why, task.ID, v.branch.typed())
			if !task.Verdict.Passed() && task.Evidence != nil {
				v.workWaits = state.Say("%v; see why with 'git deckent review %s'", why, task.ID)
			}
			return nil
		}
		fixes = append(fixes, v.history.lastReply(task))
	}

	isNew := slices.ContainsFunc(fixes, func(fix *reply) bool { return !fix.Counted })
	switch {
	case !v.watching:
		v.workWaits = state.Say("a fix has passed; push it with 'git deckent pr %s'", v.branch.typed())
		return nil
	case isNew && v.history.Fixes >= v.maxFixes:
		v.workWaits = state.Say("max_fix_retries is %d, and as many fixes have been pushed; push this one with 'git deckent pr %s'", v.maxFixes, v.branch.typed())
		return nil
	case isNew:
		v.history.Fixes++
	}
	// The count comes first, so that a kill cannot earn another push.
	for _, fix := range fixes {
		fix.Counted = true
	}
	if err := v.history.write(); err != nil {
		return err
	}
	return v.pushFix(ctx, trees)
}

func (v *visit) pushFix(ctx context.Context, trees map[state.TaskID]string) error {
	known := v.branch.Pull().Commit
	err := v.push(ctx, func() error {
		_, err := v.publisher.Update(ctx, v.branch, trees)
		return err
	})
	v.report.PushedFix = v.branch.Pull().Commit != known
	if err == nil || endsVisit(ctx, err) {
		return err
	}
	v.waitForRefusal(err)
	return nil
}

// push does not repeat what was refused a moment ago, unless a task has been run, judged or published since.
func (v *visit) push(ctx context.Context, do func() error) error {
	if last, found := v.refusals[v.branch.Name]; found && last.tasks == v.fingerprint() && time.Since(last.at) < retryAfter {
		return last.err
	}
	err := do()
	if err != nil && !endsVisit(ctx, err) {
		v.refusals[v.branch.Name] = refusedPush{err: err, at: time.Now(), tasks: v.fingerprint()}
	}
	return err
}

func (v *visit) fingerprint() string {
	fingerprint := v.branch.Pull().Commit
	for _, task := range v.branch.Tasks {
		if task.Evidence != nil {
			fingerprint += " " + task.Evidence.JudgedAt.String()
		}
	}
	return fingerprint
}

// unpushedTrees returns the tree of each task whose work is not all on the remote.
func (v *visit) unpushedTrees(ctx context.Context) (map[state.TaskID]string, error) {
	isAhead, err := v.branchIsAhead(ctx)
	if err != nil {
		return nil, err
	}
	trees := map[state.TaskID]string{}
	isOurs := false
	for _, task := range v.branch.Tasks {
		look, err := v.runner.Reviewer.Look(ctx, task)
		if err != nil {
			return nil, err
		}
		isHalfPushed := isAhead && v.isBeingPushed(task)
		isOurs = isOurs || isHalfPushed
		if task.Published == nil || look.Tree != task.Published.Tree || isHalfPushed {
			trees[task.ID] = look.Tree
		}
	}
	if isAhead && !isOurs {
		v.workWaits = state.Say("the branch %s has commits that are not pushed; push them with 'git deckent pr %s'", v.branch.Name, v.branch.typed())
		return nil, nil
	}
	return trees, nil
}

// branchIsAhead reports a local branch that is not where the pull request stands.
func (v *visit) branchIsAhead(ctx context.Context) (bool, error) {
	local, err := v.runner.Repo.FirstRef(ctx, "refs/heads/"+v.branch.Name)
	return local.ID != "" && local.ID != v.branch.Pull().Commit, err
}

// isBeingPushed reports a fix that a watch has set out to push, and that has not arrived.
func (v *visit) isBeingPushed(task *state.Task) bool {
	fix := v.history.lastReply(task)
	return fix != nil && fix.Counted && fix.Commit == v.branch.Pull().Commit
}
