// Package argorder lets flags follow arguments, as they may in git. urfave/cli
// stops parsing at the first positional, and would take "--dry-run" for another.
package argorder

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
)

const (
	separator      = "--"
	completionFlag = "--generate-bash-completion"
)

// Reorder returns args, which start with the program's name, with the leaf
// command's flags first and then, if there are any, "--" and its positionals.
//
// The user's own "--" stays among the positionals, so that a command can tell
// what came after it. Asking for help drops the positionals. Completion requests,
// unknown commands and commands with SkipFlagParsing are left alone.
//
// A positional named "help" also needs HideHelpCommand on the leaf.
func Reorder(app *cli.App, args []string) ([]string, error) {
	if len(args) == 0 || (app.EnableBashCompletion && args[len(args)-1] == completionFlag) {
		return slices.Clone(args), nil
	}
	// The root has no action here, so a word that it does not know is an unknown command.
	cmd := &cli.Command{Flags: app.Flags, Subcommands: app.Commands, SkipFlagParsing: app.SkipFlagParsing}
	for start := 1; !cmd.SkipFlagParsing; {
		at, err := firstPositional(cmd, args, start)
		if err != nil {
			return nil, err
		}
		if at == len(args) {
			break
		}
		if sub := cmd.Command(args[at]); sub != nil {
			cmd = sub
			start = at + 1
			continue
		}
		if len(cmd.Subcommands) > 0 && cmd.Action == nil {
			break
		}
		rest, err := reorderLeaf(cmd, args[start:])
		if err != nil {
			return nil, err
		}
		return slices.Concat(args[:start], rest), nil
	}
	return slices.Clone(args), nil
}

// firstPositional returns the index of the first word from start on that is no flag or value.
func firstPositional(cmd *cli.Command, args []string, start int) (int, error) {
	at := start
	for at < len(args) && isFlag(args[at]) {
		n, err := flagWords(cmd, args[at:])
		if err != nil {
			return 0, err
		}
		at += n
	}
	return at, nil
}

func reorderLeaf(cmd *cli.Command, args []string) ([]string, error) {
	var flags, positionals []string
	help := false
	for len(args) > 0 && args[0] != separator {
		if !isFlag(args[0]) {
			positionals = append(positionals, args[0])
			args = args[1:]
			continue
		}
		n, err := flagWords(cmd, args)
		if err != nil {
			return nil, err
		}
		help = help || isHelp(cmd, args[0])
		flags = append(flags, args[:n]...)
		args = args[n:]
	}
	// The library would look up a positional as a help topic.
	if help {
		return flags, nil
	}
	return slices.Concat(flags, []string{separator}, positionals, args), nil
}

// isFlag is true of unknown flags too, so that the library rejects them. It is
// false of prose that starts with a dash, such as "- fix this".
func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(word) > 1 && word[0] == '-' && word != separator && !strings.ContainsFunc(name, unicode.IsSpace)
}

// flagWords returns how many words the flag at the start of args takes up.
func flagWords(cmd *cli.Command, args []string) (int, error) {
	flag, ok := findFlag(cmd, flagName(args[0])).(cli.DocGenerationFlag)
	if !ok || !flag.TakesValue() {
		return 1, nil
	}
	if len(args) < 2 || args[1] == separator {
		return 0, fmt.Errorf("flag %s needs a value", args[0])
	}
	return 2, nil
}

// flagName keeps any "=value", so that such a word matches no flag and stands alone.
func flagName(word string) string { return strings.TrimPrefix(word[1:], "-") }

func findFlag(cmd *cli.Command, name string) cli.Flag {
	for _, flag := range cmd.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// isHelp allows for the library adding its help flag only when the command runs.
func isHelp(cmd *cli.Command, word string) bool {
	name := flagName(word)
	flag := findFlag(cmd, name)
	return (name == "h" || name == "help") && (flag == nil || flag == cli.HelpFlag)
}
