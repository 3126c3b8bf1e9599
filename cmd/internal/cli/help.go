package cli

import (
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/internal/lang"
)

func helpCommand() command {
	return command{
		name: "help", group: groupProgram, args: "[COMMAND...]", most: many,
		summary: "list the commands, or show how to use one",
		example: "help config set",
		run: func(s *session) error {
			found := topic{command: command{subcommands: commands()}}
			parent := ""
			if len(s.args) == 0 {
				return s.showCommands(found.subcommands)
			}
			for _, word := range s.args {
				d, known := findCommand(found.subcommands, word)
				if !known {
					s.command = strings.TrimSpace(parent)
					return unknownCommand(word, parent, found.subcommands)
				}
				found = topic{d, parent + d.name}
				parent = parent + d.name + " "
			}
			return s.showHelp(found)
		},
	}
}

func (s *session) showCommands(tree []command) error {
	s.say("usage: %s", "git deckent [COMMAND] [flags]")
	s.paragraph(s.text("Run coding agents in worktrees, judge their work by evidence, and lose none of it. " +
		"With no command, it shows where things stand and what to do next."))
	width := 0
	for _, d := range visible(tree) {
		width = max(width, len(d.name))
	}
	for _, group := range groups {
		s.section(s.text(group), width, s.commandRows(inGroup(tree, group)))
	}
	s.paragraph(s.text("'git deckent COMMAND -h' shows a command's flags and an example.\nA task's ID can be short: 1-2 is 001-002."))
	return nil
}

func (s *session) showHelp(t topic) error {
	s.say("usage: %s", t.synopsis())
	if len(t.aliases) > 0 {
		s.say(" also: %s", strings.Join(t.aliases, ", "))
	}
	s.paragraph(sentence(s.catalogue(), s.text(t.summary)))
	s.paragraph(s.text(t.details))
	s.section(s.text("Commands"), 0, s.commandRows(visible(t.subcommands)))
	var rows [][2]string
	for _, flag := range describeFlags(t.allFlags()) {
		rows = append(rows, [2]string{flag.synopsis(), s.flagText(flag)})
	}
	s.section(s.text("Flags"), 0, rows)
	if t.example != "" {
		s.section(s.text("Example"), 0, [][2]string{{"git deckent " + t.example}})
	}
	return nil
}

func (s *session) commandRows(tree []command) (rows [][2]string) {
	for _, d := range tree {
		rows = append(rows, [2]string{d.name, s.text(d.summary)})
	}
	return rows
}

// section prints names under a heading, in a column of at least that width, with a text beside each.
func (s *session) section(heading string, width int, rows [][2]string) {
	if len(rows) == 0 {
		return
	}
	s.say("\n%s", styled(s.palette().Bold(heading)))
	for _, row := range rows {
		width = max(width, term.Width(row[0]))
	}
	for _, row := range rows {
		name := row[0]
		for _, line := range wrap(row[1], s.helpWidth()-width-4) {
			s.say("%s", strings.TrimRight("  "+name+strings.Repeat(" ", width-term.Width(name)+2)+line, " "))
			name = ""
		}
	}
}

func (s *session) paragraph(text string) {
	if text != "" {
		s.say("\n%s", styled(strings.Join(wrap(text, s.helpWidth()), "\n")))
	}
}

func (s *session) helpWidth() int {
	const widest = 100
	if cols, _ := term.Size(s.stdout); term.IsTerminal(s.stdout) && cols > 0 {
		return min(cols, widest)
	}
	return widest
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
