package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

func statusCommand() command {
	return command{
		name: "status", group: groupSprints, everyday: true, run: runStatus,
		summary: "show where the sprint and the tasks stand, and which collide",
		example: "status --json",
		flags:   []cli.Flag{boolFlag("watch", "keep it up to date, until Ctrl-C")},
	}
}

func runStatus(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if in.on("watch") {
		return watchStatus(ctx, c, out)
	}
	now, err := ops.GetStatus(ctx, c)
	if err != nil {
		return err
	}
	return out.result(now, func() {
		const mostHints = 3
		out.print(statusText(out, now))
		out.hintSteps(now.Next[:min(len(now.Next), mostHints)])
		if now.HasConflicts() {
			out.hint("see what to do about conflicts with 'git deckent conflicts'")
		}
		if now.Record == nil && len(now.Next) == 0 {
			out.hint("write DIRECTIVES.md, then run 'git deckent start'")
		}
	})
}

// statusText draws the sprint, the tasks that are not in it, the alerts and the waiting requests.
func statusText(out *printer, now *ops.Status) string {
	style := out.style()
	cols, _ := term.Size(out.stdout)
	text := style.Text("no sprint has been planned") + "\n"
	if sprint := now.Record; sprint != nil {
		text = sprintHeading(style, sprint.ID, sprint.SprintStanding, now.Counts, sprint.Problem)
		text += liveTable(style, now, now.SprintTasks).Text(cols, style.Palette)
		if tally := sprint.Tally(); tally.Total > 0 {
			text += style.Text("%d of %d task(s) passed, %d of them with debt; it took %s.", tally.Passed, tally.Total, tally.WithDebt, term.Duration(tally.Duration)) + "\n"
		}
	}
	for _, sprint := range now.Earlier {
		text += "\n" + sprintHeading(style, sprint.ID, sprint.SprintStanding, sprint.Counts, sprint.Problem)
		text += liveTable(style, now, sprint.Tasks).Text(cols, style.Palette)
	}
	if loose, counts := now.Loose(); len(loose) > 0 {
		text += "\n" + style.Bold(style.Text("single tasks:")) + " " + show.Counts(style, counts) + "\n"
		text += liveTable(style, now, loose).Text(cols, style.Palette)
	}
	text += show.Pulls(style, now.LiveTasks)
	for _, alert := range now.BriefAlerts {
		text += show.Alert(style, alert) + "\n"
	}
	for _, request := range now.Requests() {
		text += requestLine(style, request) + "\n"
	}
	return text
}

// requestLine may shorten a request, so it is the inbox that says how to decide it.
func requestLine(s show.Style, request state.Request) string {
	const longest = 200
	request.Summary = term.Truncate(term.Safe(request.Summary), longest)
	return show.RequestStatus(s, &request)
}

// liveTable is a table of tasks that also says what the working ones are doing.
func liveTable(s show.Style, now *ops.Status, tasks []*ops.Task) term.Table {
	doing := map[state.TaskID]string{}
	for _, agent := range now.Agents {
		doing[agent.TaskID] = agent.CurrentAction
	}
	var rows [][]string
	for _, task := range tasks {
		rows = append(rows, show.TaskRow(s, task, show.LiveWhy(s, task, doing[task.ID])))
	}
	return show.TableOfTasks(s, rows)
}

// alertLines lists a sprint's alerts, and the checkpoint at which it waits.
func alertLines(s show.Style, now *ops.Status) (lines []string) {
	for _, alert := range now.Alerts {
		lines = append(lines, show.Alert(s, alert))
	}
	if now.Checkpoint != nil {
		lines = append(lines, checkpointLine(s, now.Checkpoint))
	}
	return lines
}

func checkpointLine(s show.Style, waiting *ops.Checkpoint) string {
	return s.Yellow(s.Text("the sprint waits at its %s checkpoint; type 'git deckent checkpoint approve' or 'reject'", waiting.Phase))
}

// watchStatus redraws the status in a terminal. Elsewhere it prints it again when it has changed.
func watchStatus(ctx context.Context, c *ops.Caller, out *printer) error {
	live := term.NewLive(out.stdout)
	defer live.Close()
	redraws := term.IsTerminal(out.stdout) && os.Getenv("TERM") != "dumb" && !out.json
	ring := ringer(out, "")
	printed := ""
	return ops.Watch(ctx, c, new(ops.Watcher), func(now *ops.Status) error {
		ring(now)
		previous := printed
		printed = withoutClocks(now)
		if !redraws && printed == previous {
			return nil
		}
		if out.json {
			data, _, err := c.Encode(now)
			if err == nil {
				_, err = fmt.Fprintf(out.stdout, "%s\n", data)
			}
			return err
		}
		text := statusText(out, now)
		if now.Checkpoint != nil {
			text += checkpointLine(out.style(), now.Checkpoint) + "\n"
		}
		if redraws {
			live.Show(strings.Split(strings.TrimSuffix(text, "\n"), "\n"))
			return nil
		}
		_, err := fmt.Fprintf(out.stdout, "%s\n%s\n", time.Now().Format(time.TimeOnly), text)
		return err
	})
}

// withoutClocks sums a status up, so that two differ only if something has happened.
func withoutClocks(now *ops.Status) string {
	summary := fmt.Sprintln(now.Sprint, now.Progress, now.Counts, alertLines(show.Style{}, now))
	for _, task := range now.LiveTasks {
		summary += fmt.Sprintln(ops.Stamp(task.Task), task.Standing, task.Why, len(task.Requests))
	}
	return summary
}
