package cli

import (
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

// printReports prints only the errors if the result is to be JSON.
func printReports(out *printer, reports []*ops.PullReport, dryRun bool) {
	lastError := ""
	for _, report := range reports {
		if !out.json {
			printReport(out, report, dryRun)
		}
		// One outage fails them all.
		if report.Failure != nil && report.Error != lastError {
			out.printError(report.Failure)
			lastError = report.Error
		}
	}
}

func printReport(out *printer, report *ops.PullReport, dryRun bool) {
	tasks := show.IDs(report.Tasks, " ")
	if report.Failure != nil {
		out.say("%s  not synced  %s", tasks, report.URL)
	} else {
		out.say("%s  %s  %s", tasks, pullWords(out, report), report.URL)
	}
	if report.PushedFix {
		out.say("  pushed the fix as %s", short(report.Commit))
	}
	for _, sent := range report.Sent {
		if dryRun {
			out.say("  would send to task %s:", sent.Task)
		} else {
			out.say("  sent to task %s:", sent.Task)
		}
		printDelivery(out, sent)
	}
	for _, held := range report.Held {
		out.say("  held back (%v):", held.Why)
		printDelivery(out, held)
	}
	if len(report.NewUnsent) > 0 {
		out.say("  not sent, from people who are not known to have write access:")
		printDelivery(out, ops.Delivery{Comments: report.NewUnsent})
	}
	for _, id := range report.Stale {
		out.say("  task %s lacks a change to the work beneath it; bring that in with 'git deckent update %[1]s'", id)
	}
	if report.Waiting != "" && report.Failure == nil {
		out.say("  waits for you: %v", report.Waiting)
	}
	if report.Landed && !dryRun {
		out.hint("clean it away with 'git deckent clean %s'", tasks)
	}
}

func pullWords(out *printer, report *ops.PullReport) string {
	var parts []string
	for _, words := range ops.PullInWords(&report.PullRequest) {
		parts = append(parts, out.text("%v", words))
	}
	return strings.Join(parts, "; ")
}

// printDelivery gives each comment one line, so that none can pass for a line of ours.
func printDelivery(out *printer, delivery ops.Delivery) {
	for _, name := range delivery.Checks {
		out.say("    the check %s failed", name)
	}
	for _, comment := range delivery.Comments {
		if comment.Path == "" {
			out.say("    %s: %s", comment.Author, comment.Text)
		} else {
			out.say("    %s, on %s: %s", comment.Author, show.Place(comment.Path, comment.Line), comment.Text)
		}
	}
}
