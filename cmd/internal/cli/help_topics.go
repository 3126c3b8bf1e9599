package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

const tagline = "run coding agents in worktrees, judge their work by evidence, and lose none of it"

// topic is a command as help, the manual and completion see it.
type topic struct {
	command
	path string // such as "config set"
}

// topics lists the visible commands, each followed by its subcommands.
func topics(parent string, tree []command) (all []topic) {
	for _, d := range visible(tree) {
		all = append(all, topic{d, parent + d.name})
		all = append(all, topics(parent+d.name+" ", d.subcommands)...)
	}
	return all
}

func visible(tree []command) []command {
	return slices.DeleteFunc(slices.Clone(tree), func(d command) bool { return d.hidden })
}

func inGroup(tree []command, group string) []command {
	return slices.DeleteFunc(visible(tree), func(d command) bool { return d.group != group })
}

func findCommand(tree []command, name string) (command, bool) {
	for _, d := range tree {
		if d.name == name || slices.Contains(d.aliases, name) {
			return d, true
		}
	}
	return command{}, false
}

func (t topic) synopsis() string {
	line := "git deckent " + t.path
	switch {
	case len(t.subcommands) > 0 && t.run == nil:
		line += " COMMAND"
	case len(t.subcommands) > 0:
		line += " [COMMAND]"
	}
	if len(t.flags) > 0 {
		line += " [flags]"
	}
	return strings.TrimSpace(line + " " + t.args)
}

// flagDoc describes a flag.
type flagDoc struct {
	names []string // as typed, the long one first
	// value names what follows the flag, if anything does.
	value string
	// usage is as declared, with backquotes around the value's name.
	usage, fallback string
}

func describeFlags(flags []cli.Flag) []flagDoc {
	docs := make([]flagDoc, len(flags))
	for i, flag := range flags {
		declared := flag.(cli.DocGenerationFlag)
		doc := flagDoc{usage: declared.GetUsage()}
		for _, name := range flag.Names() {
			doc.names = append(doc.names, strings.Repeat("-", min(len(name), 2))+name)
		}
		if declared.TakesValue() {
			doc.value = "VALUE"
			if parts := strings.Split(doc.usage, "`"); len(parts) > 2 {
				doc.value = parts[1]
			}
			if text := strings.Trim(declared.GetDefaultText(), `"`); text != "0" && text != "0s" {
				doc.fallback = text
			}
		}
		docs[i] = doc
	}
	return docs
}

func (f flagDoc) synopsis() string {
	return strings.TrimSpace(strings.Join(f.names, ", ") + " " + f.value)
}

func flagText(s show.Style, f flagDoc) string {
	text := strings.ReplaceAll(s.Text(f.usage), "`", "")
	if f.fallback != "" {
		return s.Text("%s (default: %s)", text, f.fallback)
	}
	return text
}
