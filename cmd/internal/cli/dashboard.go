package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/diffview"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/cmd/internal/tui"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func dashboardCommand() command {
	return command{
		name: "dashboard", group: groupWatch,
		summary: "see every task live, and approve, review, land or clean with one key",
		details: "Press ? for the keys. Without a capable terminal this is 'status --watch'.",
		example: "dashboard",
		run:     runDashboard,
	}
}

// fullScreen reports whether there is a terminal that a program can take over.
func (s *session) fullScreen() bool { return s.interactive() && os.Getenv("TERM") != "dumb" }

func runDashboard(s *session) (err error) {
	if !s.fullScreen() || s.on("json") {
		return watchStatus(s)
	}
	// The screen is the dashboard's, so the runner may neither print nor ask.
	notices := make(chan string, 64)
	steps := make(chan string, 64)
	offer := func(to chan<- string, line string) {
		select {
		case to <- line:
		default:
		}
	}
	options := runner.Options{
		Notice: func(m state.Message) { offer(notices, s.text(m.Format, m.Args...)) },
		Progress: func(event state.Event) {
			if line, _, _ := strings.Cut(printer{session: s}.Event(event), "\n"); line != "" {
				offer(steps, term.Safe(line))
			}
		},
	}
	options.ConfirmUnread = func() bool { return false }
	options.Program, _ = os.Executable()
	s.runner, err = runner.Open(s.ctx, "", options)
	if err != nil {
		return err
	}
	return tui.Run(s.ctx, tui.Options{
		Runner: s.runner, Printer: printer{s, s.palette()}, Palette: s.palette(),
		Input: s.stdin, Output: s.stdout, Notices: notices, Progress: steps,
	})
}

// printer lends the dashboard the command line's wording.
type printer struct {
	*session
	p term.Palette
}

func written(write func(io.Writer)) string {
	var text strings.Builder
	write(&text)
	return text.String()
}

func (d printer) Text(format string, args ...any) string { return d.text(format, args...) }
func (d printer) State(task *state.Task) string          { return stateText(d.p, task) }
func (d printer) Verdict(task *state.Task) string        { return d.verdictText(d.p, task) }
func (d printer) Usage(usage state.Usage) string         { return d.usageText(usage) }
func (d printer) Ring(snapshot tui.Snapshot)             { d.ringForChanges(snapshot) }

func (d printer) Error(err error) string {
	return written(func(w io.Writer) {
		(&session{ctx: d.ctx, stderr: w, runner: d.runner, languages: d.languages}).report(err)
	})
}

func (d printer) Event(event state.Event) string {
	return written(func(w io.Writer) { _ = d.showEvent(w, d.p, event) })
}

func (d printer) Request(request state.Request) string {
	return written(func(w io.Writer) { d.showRequest(w, d.p, request) })
}

func (d printer) Findings(task *state.Task) string {
	return written(func(w io.Writer) { d.writeFindings(w, d.p, task) })
}

func (d printer) Review(ctx context.Context, w io.Writer, task *state.Task) error {
	work, err := d.runner.Review(ctx, task, runner.ReviewOptions{})
	if err != nil {
		return err
	}
	d.writeGaps(w, d.p, work)
	d.writeFiles(w, d.p, work.Report)
	if len(work.Files) == 0 {
		return nil
	}
	_, _ = io.WriteString(w, "\n")
	options := diffview.Options{Colors: d.diffColors(d.p)}
	patch := d.openPatch(work.Base, work.Tree, false)
	defer patch.Close()
	return diffview.Render(w, patch, options)
}
