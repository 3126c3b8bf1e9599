package cli

import (
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// showOutcome prints how a task stands after a run or a check, and what to type next.
func showOutcome(out *printer, task *ops.Task) error {
	return out.result(task, func() {
		style := out.style()
		printTasks(out, task)
		out.print(show.Findings(style, task))
		if usage := task.Usage(); usage != (state.Usage{}) {
			out.print("  " + show.Usage(style, usage) + "\n")
		}
		for _, request := range task.Pending() {
			out.print(show.Request(style, request))
		}
		if task.Advice != "" {
			out.hint("%v", task.Advice)
		}
		if pending := task.Pending(); len(pending) > 0 {
			hintResponse(out, pending[0])
		} else {
			out.hintSteps(task.Next)
		}
	})
}

// showOutcomes prints a task that was named alone in full, and others as a table or an array.
func showOutcomes(out *printer, tasks []*ops.Task, namedAlone bool) error {
	if namedAlone {
		return showOutcome(out, tasks[0])
	}
	return out.result(tasks, func() { printTasks(out, tasks...) })
}

func printTasks(out *printer, tasks ...*ops.Task) {
	style := out.style()
	_ = show.TaskTable(style, tasks).Write(out.stdout, style.Palette)
}

// printWithReasons prints a table of tasks, and below it their reasons in full if it had to be cut.
func printWithReasons(out *printer, table term.Table, tasks []*ops.Task) {
	_ = table.Write(out.stdout, out.style().Palette)
	if table.Fits(out.stdout) {
		return
	}
	for _, task := range tasks {
		if task.Why != "" {
			out.say("%s: %v", task.ID, task.Why)
		}
	}
}
