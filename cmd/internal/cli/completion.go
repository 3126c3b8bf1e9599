package cli

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

//go:embed shells
var shellScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

func completionCommand() command {
	return command{
		name: "completion", group: groupProgram, args: strings.Join(shells, "|"), least: 1, most: 1,
		summary: "print a shell's completions, and the function deckent-cd",
		details: "'deckent-cd ID' changes into a task's worktree. For both, add a line to ~/.bashrc, ~/.zshrc (after compinit) or config.fish:\n" +
			`  eval "$(git deckent completion bash)"` + "\n" +
			`  eval "$(git deckent completion zsh)"` + "\n" +
			"  git deckent completion fish | source",
		example: "completion bash",
		run: func(_ context.Context, _ *ops.Caller, in *input, out *printer) error {
			script, err := shellScripts.ReadFile("shells/deckent." + strings.ToLower(in.args[0]))
			if err != nil {
				return usage("the shell is %q, and must be one of: %s", in.args[0], strings.Join(shells, ", "))
			}
			_, err = out.stdout.Write(script)
			return err
		},
	}
}

// completeCommand answers the shells' scripts. Given the words up to the cursor, it
// prints a line for each candidate: the word, a tab and a description.
func completeCommand() command {
	return command{name: "__complete", hidden: true, takesCommand: true, run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
		words := splitFlagValue(in.program)
		typed := words[len(words)-1]
		for _, found := range candidates(ctx, c, show.Style{Words: out.errStyle().Words}, words[:len(words)-1], typed) {
			// A shell inserts the word unquoted, and some come from a project's files.
			if strings.HasPrefix(found.word, typed) && term.ShellQuote(found.word) == found.word {
				out.say("%s\t%s", found.word, strings.Join(strings.Fields(found.about), " "))
			}
		}
		return nil
	}}
}

type candidate struct{ word, about string }

func plain(words ...string) (all []candidate) {
	for _, word := range words {
		all = append(all, candidate{word: word})
	}
	return all
}

// splitFlagValue makes two words of --flag=value, which bash hands over as three.
func splitFlagValue(given []string) (words []string) {
	for i, word := range given {
		switch name, value, joined := strings.Cut(word, "="); {
		case word == "=" && i == len(given)-1:
			words = append(words, "")
		case word == "=":
		case joined && strings.HasPrefix(name, "--"):
			words = append(words, name, value)
		default:
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		return []string{""}
	}
	return words
}

func candidates(ctx context.Context, c *ops.Caller, s show.Style, before []string, typed string) (all []candidate) {
	at := command{subcommands: commands()}
	flags := describeFlags(rootFlags())
	var args []string
	for i := 0; i < len(before); i++ {
		word := before[i]
		flag := slices.IndexFunc(flags, func(f flagDoc) bool { return slices.Contains(f.names, word) })
		switch sub, found := findCommand(at.subcommands, word); {
		case word == "--":
			return nil
		case flag >= 0 && flags[flag].value != "":
			i++
			if i == len(before) {
				return valuesOf(ctx, c, s, at, cmp.Or(flagValueNames[flags[flag].names[0]], flags[flag].value))
			}
		case strings.HasPrefix(word, "-"):
		case found && sub.name == "help":
		case found && len(args) == 0:
			at = sub
			flags = describeFlags(sub.allFlags())
		default:
			args = append(args, word)
		}
	}
	if strings.HasPrefix(typed, "-") {
		for _, flag := range flags {
			all = append(all, candidate{flag.names[0], flagText(s, flag)})
		}
		return all
	}
	if len(args) == 0 {
		for _, d := range visible(at.subcommands) {
			all = append(all, candidate{d.name, s.Text(d.summary)})
		}
	}
	all = append(all, valuesOf(ctx, c, s, at, argumentName(at, len(args)))...)
	return slices.DeleteFunc(all, func(found candidate) bool { return slices.Contains(args, found.word) })
}

// flagValueNames stands in for the name that help gives a flag's value, where that says too little.
var flagValueNames = map[string]string{"--color": "auto|always|never", "--agent": "AGENT", "--executor": "EXECUTOR"}

// argumentName is what the command's synopsis calls its nth argument.
func argumentName(d command, n int) string {
	names := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(d.args))
	if len(names) == 0 || n >= len(names) && !strings.HasSuffix(names[len(names)-1], "...") {
		return ""
	}
	return strings.TrimSuffix(names[min(n, len(names)-1)], "...")
}

// valuesOf lists what a name from a synopsis may stand for.
func valuesOf(ctx context.Context, c *ops.Caller, s show.Style, d command, name string) (all []candidate) {
	if strings.Contains(name, "|") && name == strings.ToLower(name) {
		return plain(strings.Split(name, "|")...)
	}
	kinds := map[string]ops.CompletionKind{
		"ID": ops.CompleteTasks, "SPRINT": ops.CompleteSprints, "AGENT": ops.CompleteAgents, "EXECUTOR": ops.CompleteExecutors, "KEY": ops.CompleteSettings,
	}
	if d.name == "restore" {
		kinds["ID"] = ops.CompleteCleanedTasks
	}
	kind, known := kinds[name]
	if !known {
		return nil
	}
	completions, _ := ops.Complete(ctx, c, kind) // a shell has no place for an error
	for _, found := range completions {
		about := ""
		if found.Standing != "" {
			about = show.Standing(s, found.Standing) + ": " + found.Title
		}
		all = append(all, candidate{found.Word, about})
	}
	return all
}
