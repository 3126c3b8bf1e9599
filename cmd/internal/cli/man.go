package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/install"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

const (
	introduction = "Each task gets a recorded baseline, a branch and a worktree, in which a coding agent or any program runs. " +
		"The result is judged from git and your own checks. You review it, land it and clean up.\n" +
		"With no command, git deckent shows where things stand and what to do next. Flags may come before or after arguments. " +
		"A task's ID can be short: 1-2 is 001-002. Results go to stdout; progress and hints go to stderr."
	exitStatuses = "0 is success, 1 a failure, a refusal or a task that failed, 2 bad usage, 3 a task that waits for a human, and 130 an interruption."
)

func manCommand() command {
	return command{
		name: "man", group: groupProgram,
		summary: "print the manual page, or install it so that 'git deckent --help' works",
		details: "It is installed beside this program, where man looks for the pages of whatever is on PATH.",
		example: "man --install",
		flags:   []cli.Flag{boolFlag("install", "write the page to its place")},
		run: func(_ context.Context, _ *ops.Caller, in *input, out *printer) error {
			page := manual(commands())
			if !in.on("install") {
				_, err := io.WriteString(out.stdout, page)
				return err
			}
			program, err := install.Program()
			if err != nil {
				return err
			}
			path, err := install.Manual(program, page)
			if err != nil {
				return err
			}
			return out.result(struct {
				Path string `json:"path"`
			}{path}, func() { out.say("installed %s", path) })
		},
	}
}

// manual writes the page in roff.
func manual(tree []command) string {
	var page roff
	page.line(`.TH GIT\-DECKENT 1 "" "git\-deckent" "Git Manual"`)
	page.line(".nh\n.ad l\n.SH NAME\ngit\\-deckent \\- %s", tagline)
	page.line(".SH SYNOPSIS\n\\fBgit deckent\\fR [COMMAND] [flags]\n.SH DESCRIPTION")
	page.prose(introduction)
	page.line(".SH OPTIONS\nEvery command takes these.")
	manualFlags(&page, commonFlags())
	for _, group := range groups {
		for i, t := range topics("", inGroup(tree, group)) {
			if i == 0 {
				page.line(".SH %s", strings.ToUpper(group))
			}
			page.line(".SS %s", t.synopsis())
			page.prose(t.description())
			manualFlags(&page, t.flags)
			page.prose("Example:\n  git deckent " + t.example)
		}
	}
	page.line(".SH EXIT STATUS\n%s", exitStatuses)
	page.line(".SH FILES")
	page.entry("deckent.toml, .deckent/config.json", "The project's settings.")
	page.entry("~/.deckent/", "Your own settings, and what you have trusted.")
	page.entry("DIRECTIVES.md", "The tasks of the next sprint.")
	page.entry(".git/deckent/", "The records of tasks, runs and sprints.")
	page.line(".SH SEE ALSO\n\\fBgit\\fR(1), \\fBgit\\-worktree\\fR(1)")
	return page.String()
}

func manualFlags(page *roff, flags []cli.Flag) {
	for _, flag := range describeFlags(flags) {
		page.entry(flag.synopsis(), flagText(show.Style{}, flag))
	}
}

// description is all that a reference says of a command in prose.
func (t topic) description() string {
	text := sentence(nil, t.summary)
	if len(t.aliases) > 0 {
		text += " Also called " + strings.Join(t.aliases, ", ") + "."
	}
	return strings.TrimSpace(text + "\n" + t.details)
}

type roff struct{ strings.Builder }

// line adds roff in which the texts stay text, and can be pasted into a shell.
func (r *roff) line(format string, texts ...string) {
	escaper := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`)
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = `\&` + escaper.Replace(text)
	}
	fmt.Fprintf(r, format+"\n", args...)
}

func (r *roff) entry(name, text string) { r.line(".TP\n\\fB%s\\fR\n%s", name, text) }

// prose makes a paragraph of each line, or code of an indented one.
func (r *roff) prose(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, " ") {
			r.line(".nf\n%s\n.fi", line)
		} else {
			r.line(".PP\n%s", line)
		}
	}
}
