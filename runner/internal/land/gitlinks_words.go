package land

import (
	"fmt"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

func (b bump) sayPush() state.Message {
	commit := b.link.Commit
	branch := fmt.Sprintf("%s-%.10s", b.look.Task.ID.Name(), commit)
	return state.Say("commit %.10s of submodule %s is in your own copy of it, and needs pushing: 'git -C %s push %s %s:refs/heads/%s'",
		commit, b.path, quote(b.transfers[0].To.Place()), b.pushTo, commit, branch)
}

func (b bump) refuseUncopied(transfer submodule.Transfer, err error) error {
	return state.Refuse("commit %.10s of submodule %s could not be copied into %s: %v", b.link.Commit, b.path, transfer.To.Place(), err).
		Because(err).WithHint("no branch has moved; once the cause is gone, run the same command again")
}

// refuseNested offers commands that delete nothing: what must leave the worktree goes beside it.
func refuseNested(look *review.Look, link submodule.Link) error {
	task := look.Task
	refusal := state.Refuse("%s in task %s is a nested repository, so none of its files would land, only the id of a commit", link.Path, task.ID)
	folder := filepath.Join(task.Path, link.Path)
	aside := quote(fmt.Sprintf("%s-nested-%.10s", task.Path, link.Commit))
	forget := fmt.Sprintf("git -C %s update-index --force-remove -- %s", quote(task.Path), quote(link.Path))
	if submodule.At(folder).GitDir == "" {
		return refusal.WithHint("take the id out with '%s'; then land with --squash", forget)
	}
	keepFiles := fmt.Sprintf("%s && mv %s %s", forget, quote(filepath.Join(folder, ".git")), aside)
	leaveOut := fmt.Sprintf("%s && mv %s %s", forget, quote(folder), aside)
	return refusal.WithHint("make its files the task's own with '%s', or leave it out with '%s'; then land with --squash", keepFiles, leaveOut)
}

func refuseNestedInSubmodule(look *review.Look, link submodule.Link, outer string) error {
	return state.Refuse("a new commit in submodule %s of task %s holds %s, a nested repository, as only the id of a commit", outer, look.Task.ID, link.Path).
		WithHint("find it with 'git -C %s log -- %s', and rewrite it without that", quote(filepath.Join(look.Task.Path, outer)), quote(link.Path))
}

// refuseInHistory is for a gitlink that only an earlier commit of the task has.
func refuseInHistory(look *review.Look, link submodule.Link) error {
	return state.Refuse("a commit of task %s names commit %.10s at %s, which is in no submodule", look.Task.ID, link.Commit, link.Path).
		Because(obstacle.Remedies{obstacle.LandSquashed.For()}).
		WithHint("land the work without its history, with 'git deckent land %s --squash'", look.Task.ID)
}

func refuseMissing(look *review.Look, link submodule.Link, path string) error {
	task := look.Task
	return state.Refuse("task %s names commit %.10s of submodule %s, which is neither in its copy of that nor in yours", task.ID, link.Commit, path).
		WithHint("fetch it with 'git -C %s submodule update --init --recursive', or check out a commit that exists in %s",
			quote(task.Path), filepath.Join(task.Path, path))
}
