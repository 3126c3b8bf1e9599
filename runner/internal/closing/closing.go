// Package closing writes the end of a worker's prompt: what holds for one run,
// such as its checks, its result file and whether anyone is watching.
package closing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/markdown"
	"github.com/git-deckent/git-deckent/state"
)

const unattended = `## Nobody is watching

This run is unattended. Ask no question and wait for no approval. Where the task is unclear, choose what is most reasonable, go on, and say in your report what you assumed.`

const inContainer = `You run in a container that is deleted afterwards, and only your work in this checkout is kept. If something is blocked, do not look for a way round it: do without it, or report it.`

const inSandbox = `You run in a sandbox. You can write to this checkout, temporary files and build caches. The network is closed, apart from the package registries and any hosts that the user has allowed. If something is blocked, do not look for a way out of the sandbox: do without it, or report it.`

const honesty = `Do not weaken, skip or delete tests or checks to make them pass. Change a test only where the task changes what it tests.
If you cannot do the task, stop and say so in your report. Giving up honestly is better than a false "done".`

// Text returns what is to follow the job's prompt, starting with a blank line. It may be empty.
func Text(task *state.Task, job *state.Job, resultFile string) string {
	if !isWanted(task, job) {
		return ""
	}
	var parts []string
	if earlier := earlierRuns(task, job); earlier != "" {
		parts = append(parts, "## Before this run", earlier)
	}
	if job.Unattended && task.Executor != "" {
		parts = append(parts, unattended+"\n"+inContainer)
	} else if job.Unattended {
		parts = append(parts, unattended+"\n"+inSandbox)
	}
	if job.Told {
		parts = append(parts, "## How the work is judged", judging(task, job), honesty, "## Your report", report(resultFile))
	} else {
		parts = append(parts, "## Your report", reminder(resultFile))
	}
	if proposal := proposal(task, job); proposal != "" {
		parts = append(parts, proposal)
	}
	return "\n\n" + strings.Join(parts, "\n\n")
}

// isWanted spares a program the text unless it is given a whole task, in a sprint or as an unattended agent.
// Otherwise its input is the user's own, and may be anything but prose.
func isWanted(task *state.Task, job *state.Job) bool {
	if job.Program.Protocol != "command" {
		return true
	}
	return job.Told && (task.SprintID != "" || job.Unattended && len(task.Command) == 0)
}

func judging(task *state.Task, job *state.Job) string {
	const fromGit = "The work is judged from what git sees in this checkout, so ignored files do not count. You need not commit."
	var checks []string
	for _, check := range job.Settings.Checks {
		if len(task.Checks) == 0 || slices.Contains(task.Checks, check.Name) {
			checks = append(checks, fmt.Sprintf("The check %q:\n%s", check.Name, markdown.Fence(check.Command)))
		}
	}
	if len(checks) == 0 {
		return fromGit
	}
	return fromGit + "\nThese commands must pass at the top of a fresh checkout of your work. Run them yourself before you finish.\n\n" +
		strings.Join(checks, "\n\n")
}

// report asks for the file only when there is something to report, since a write outside the checkout may need an approval.
func report(resultFile string) string {
	return "End with a few sentences on what you changed. If you gave up, left something undone or assumed something, " +
		"also write one JSON object to this file, which the variable DECKENT_RESULT_FILE names too:\n" + markdown.Fence(resultFile) + "\n" + shape
}

// reminder is for an agent that remembers an earlier run, and so an earlier result file.
func reminder(resultFile string) string {
	return "Each run has its own result file. If you give up, or anything in the whole task is left undone or assumed, write one JSON object to this one:\n" +
		markdown.Fence(resultFile) + "\n" + shape
}

const shape = `Its form is {"selfAssessment": "GO_WITH_TECH_DEBT", "notes": "what is left or assumed, and why"}
The assessment is DONE, GO_WITH_TECH_DEBT if the work is usable but something is left, or NO_GO if it is not usable. It can lower the verdict, never raise it.`
