package ops

import "github.com/git-deckent/git-deckent/state"

// whyNoChecks explains a verdict for which no check ran. It is empty for any other.
func whyNoChecks(task taskFacts) string {
	evidence := task.Evidence
	switch {
	case evidence == nil || len(evidence.Checks) > 0:
		return ""
	case workerFailedOn(task.LastRun(), evidence.Work.Tree) && !task.Verdict.Passed():
		return say("no checks ran, because the worker failed")
	case evidence.Size.Files == 0:
		return say("no checks ran, because nothing has changed")
	case task.ChecksChanged:
		return say("no checks ran, because there were none at the time")
	}
	return say("no checks ran; they are set under [checks] in deckent.toml")
}

func workerFailedOn(run *state.Run, tree string) bool {
	return run != nil && run.Failure != nil && run.Tree == tree
}
