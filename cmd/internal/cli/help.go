package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/internal/lang"
)

// helpColumns is the most that help uses of a wide screen.
const helpColumns = 80

// helpEntry is a name, and the text beside it.
type helpEntry struct{ name, text string }

func helpCommand() command {
	return command{
		name: "help", group: groupProgram, args: "[COMMAND...]", most: many, run: runHelp,
		summary: "list the commands, or show how to use one",
		example: "help config set",
		flags:   []cli.Flag{boolFlag("all", "list every command, and not only the everyday ones", "a")},
	}
}

func runHelp(_ context.Context, _ *ops.Caller, in *input, out *printer) error {
	found := topic{command: command{subcommands: commands()}}
	parent := ""
	for _, word := range in.args {
		d, known := findCommand(found.subcommands, word)
		if !known {
			in.command = found.path
			return unknownCommand(word, parent, found.subcommands)
		}
		found = topic{d, parent + d.name}
		parent = found.path + " "
	}
	switch {
	case len(in.args) > 0:
		return showHelp(out, found)
	case !in.on("all"):
		return showEverydayCommands(out, found.subcommands)
	}
	printCommands(out, found.subcommands)
	printParagraph(out, out.text("'git deckent COMMAND -h' shows a command's flags and an example.\nA task's ID can be short: 1-2 is 001-002."))
	return nil
}

func showEverydayCommands(out *printer, tree []command) error {
	printCommands(out, slices.DeleteFunc(slices.Clone(tree), func(d command) bool { return !d.everyday }))
	printParagraph(out, out.text("'git deckent help --all' lists every command.\n'git deckent COMMAND -h' shows a command's flags and an example."))
	return nil
}

func printCommands(out *printer, tree []command) {
	out.say("usage: %s", "git deckent [COMMAND] [flags]")
	printParagraph(out, out.text("Run coding agents in worktrees, judge their work by evidence, and lose none of it. "+
		"With no command, it shows where things stand and what to do next."))
	width := 0
	for _, d := range visible(tree) {
		width = max(width, len(d.name))
	}
	for _, group := range groups {
		printSection(out, group, width, commandEntries(out, inGroup(tree, group)))
	}
}

func showHelp(out *printer, t topic) error {
	style := out.style()
	out.say("usage: %s", t.synopsis())
	if len(t.aliases) > 0 {
		out.say(" also: %s", strings.Join(t.aliases, ", "))
	}
	printParagraph(out, sentence(style.Words, style.Text(t.summary)))
	printParagraph(out, style.Text(t.details))
	printSection(out, "Commands", 0, commandEntries(out, t.subcommands))
	var flags []helpEntry
	for _, flag := range describeFlags(t.allFlags()) {
		flags = append(flags, helpEntry{flag.synopsis(), flagText(style, flag)})
	}
	printSection(out, "Flags", 0, flags)
	if t.example != "" {
		printSection(out, "Example", 0, []helpEntry{{name: "git deckent " + t.example}})
	}
	return nil
}

func commandEntries(out *printer, tree []command) (entries []helpEntry) {
	for _, d := range visible(tree) {
		entries = append(entries, helpEntry{d.name, out.text(d.summary)})
	}
	return entries
}

// printSection prints entries under a heading, with their names in a column of at least that width.
func printSection(out *printer, heading string, width int, entries []helpEntry) {
	if len(entries) == 0 {
		return
	}
	out.print("\n" + out.style().Bold(out.text(heading)) + "\n")
	for _, entry := range entries {
		width = max(width, term.Width(entry.name))
	}
	for _, entry := range entries {
		name := entry.name
		for _, line := range wrap(entry.text, helpWidth(out)-width-4) {
			out.say("%s", strings.TrimRight("  "+name+strings.Repeat(" ", width-term.Width(name)+2)+line, " "))
			name = ""
		}
	}
}

func printParagraph(out *printer, text string) {
	if text != "" {
		out.print("\n" + strings.Join(wrap(text, helpWidth(out)), "\n") + "\n")
	}
}

func helpWidth(out *printer) int {
	cols, _ := term.Size(out.stdout)
	return min(cmp.Or(cols, helpColumns), helpColumns)
}

// wrap breaks text between words. An indented line is code, and stays whole.
func wrap(text string, width int) (lines []string) {
	for given := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(given, " ") {
			lines = append(lines, given)
			continue
		}
		line := ""
		for word := range strings.FieldsSeq(given) {
			if line != "" && term.Width(line+" "+word) > max(width, 20) {
				lines = append(lines, line)
				line = ""
			}
			line = strings.TrimPrefix(line+" "+word, " ")
		}
		lines = append(lines, line)
	}
	return lines
}

// sentence makes one of a summary.
func sentence(words *lang.Catalogue, summary string) string {
	for _, first := range summary {
		return words.Upper(string(first)) + summary[len(string(first)):] + "."
	}
	return ""
}
