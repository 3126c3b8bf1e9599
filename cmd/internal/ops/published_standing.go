package ops

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// standingIfPublished takes the standing of a published task's work, and adds its branch and its pull request.
func standingIfPublished(task taskFacts, standing Standing, why string) (Standing, string) {
	isCleaned := task.State == state.Cleaned
	isClosed := pullIs(task, state.PullClosed)
	switch {
	case isCleaned && (isClosed || task.newWork):
		standing = Closed
	case isCleaned:
		standing = Published
	case restsOnBranch(task):
		standing = Published
		why = whyPublished(task)
	case standing == Closed: // it has newer work
		standing = NeedsYou
		why = ""
	}
	if pullNeedsUser(task) && (standing == Published || standing == Passed) {
		standing = NeedsYou
	}
	reasons := []string{why}
	if pullWaits(task) {
		reasons = append(reasons, task.PullRequest.Waiting)
	}
	if task.newWork && !task.State.Active() {
		reasons = append(reasons, say("its newer work is not published yet"))
	}
	// A narrow terminal cuts the end off, and the pull request tells more than the branch's name.
	reasons = append(reasons, pullReasons(task)...)
	return standing, joinReasons(append(reasons, say("on branch %s", task.branch)))
}

func joinReasons(reasons []string) string {
	return strings.Join(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }), "; ")
}

// whyPublished says what has happened around work that has stayed as it was published.
func whyPublished(task taskFacts) string {
	switch {
	case pullIs(task, state.PullMerged), pullIs(task, state.PullClosed):
		return ""
	case task.lostTarget:
		return say("its target, the branch %s, is gone", task.Target)
	case task.conflicts:
		return say("it conflicts with %s", task.Target)
	case len(task.StaleOn) > 0:
		return whyStale(task)
	}
	return ""
}

func pullIs(task taskFacts, wanted state.PullState) bool {
	return task.PullRequest != nil && task.PullRequest.State == wanted
}

// pullWaits reports whether the last sync left something for the user, and no run has taken that up.
// A merged pull request waits if it went into a branch that no longer leads to the target.
func pullWaits(task taskFacts) bool {
	mayWait := task.PullRequest != nil && !pullIs(task, state.PullClosed)
	return mayWait && task.PullRequest.Waiting != "" && task.State.Finished()
}

// pullNeedsUser reports whether the work will not be merged unless the user does something.
func pullNeedsUser(task taskFacts) bool {
	if !isPublished(task) || !task.State.Finished() {
		return false
	}
	hasLeftovers := pullIs(task, state.PullMerged) && (task.newWork || task.unpushed)
	return pullWaits(task) || pullIs(task, state.PullClosed) || hasLeftovers
}

func pullReasons(task taskFacts) []string {
	pull := task.PullRequest
	if pull == nil {
		return nil
	}
	reasons := PullInWords(pull)
	if task.unpushed {
		reasons = append(reasons, say("its newest commits are not pushed"))
	} else if pull.State == state.PullMerged && task.askedGit && !task.newWork {
		reasons = append(reasons, say("not on %s as last fetched", task.Target))
	}
	if task.unsent > 0 && pull.State == state.PullOpen {
		reasons = append(reasons, say("%d comment(s) not sent to the agent", task.unsent))
	}
	return reasons
}

// PullInWords says how far a pull request has come and, while it is open, what CI and its reviewers say.
func PullInWords(pull *state.PullRequest) []string {
	switch pull.State {
	case state.PullPushed:
		return []string{say("pushed to %s, with no pull request known", pull.Remote)}
	case state.PullMerged:
		if pull.Number == 0 { // its remote is no forge
			return []string{say("merged into %s", pull.Base)}
		}
		return []string{say("#%d merged into %s", pull.Number, pull.Base)}
	case state.PullClosed:
		return []string{say("#%d closed unmerged", pull.Number)}
	}
	words := []string{say("#%d open", pull.Number)}
	if pull.Draft {
		words = []string{say("#%d draft", pull.Number)}
	}
	switch pull.CI {
	case state.CIPending:
		words = append(words, say("CI pending"))
	case state.CIPassed:
		words = append(words, say("CI passed"))
	case state.CIFailed:
		words = append(words, say("CI failed"))
	}
	switch pull.Review {
	case state.ReviewApproved:
		words = append(words, say("approved"))
	case state.ReviewChangesRequested:
		words = append(words, say("changes requested"))
	}
	return words
}
