package cli

import (
	"embed"
	"maps"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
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
		run: func(s *session) error {
			script, err := shellScripts.ReadFile("shells/deckent." + strings.ToLower(s.args[0]))
			if err != nil {
				return usage("the shell is %q, and must be one of: %s", s.args[0], strings.Join(shells, ", "))
			}
			_, err = s.stdout.Write(script)
			return err
		},
	}
}

// completeCommand answers the shells' scripts. Given the words up to the cursor, it
// prints a line for each candidate: the word, a tab and a description.
func completeCommand() command {
	return command{name: "__complete", hidden: true, takesCommand: true, run: func(s *session) error {
		words := splitFlagValue(s.program)
		typed := words[len(words)-1]
		for _, c := range s.candidates(words[:len(words)-1], typed) {
			// A shell inserts the word unquoted, and some come from a project's files.
			if strings.HasPrefix(c.word, typed) && term.ShellQuote(c.word) == c.word {
				s.say("%s\t%s", c.word, strings.Join(strings.Fields(c.about), " "))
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

func (s *session) candidates(before []string, typed string) (all []candidate) {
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
				return s.flagValues(at, flags[flag])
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
			all = append(all, candidate{flag.names[0], s.flagText(flag)})
		}
		return all
	}
	if len(args) == 0 {
		for _, d := range visible(at.subcommands) {
			all = append(all, candidate{d.name, s.text(d.summary)})
		}
	}
	return slices.DeleteFunc(append(all, s.argumentValues(at, len(args))...), func(c candidate) bool { return slices.Contains(args, c.word) })
}

// argumentValues goes by what the command's synopsis calls its nth argument.
func (s *session) argumentValues(d command, n int) []candidate {
	names := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(d.args))
	if len(names) == 0 || n >= len(names) && !strings.HasSuffix(names[len(names)-1], "...") {
		return nil
	}
	name := strings.TrimSuffix(names[min(n, len(names)-1)], "...")
	if strings.Contains(name, "|") && name == strings.ToLower(name) {
		return plain(strings.Split(name, "|")...)
	}
	return s.namedValues(d, name)
}

func (s *session) flagValues(d command, flag flagDoc) []candidate {
	switch flag.names[0] {
	case "--color":
		return plain("auto", "always", "never")
	case "--agent":
		return s.namedValues(d, "AGENT")
	}
	return s.namedValues(d, flag.value)
}

// namedValues only reads: it does not open the runner, which would mend records.
func (s *session) namedValues(d command, kind string) (all []candidate) {
	repo, err := gitops.Open(s.ctx, "")
	if err != nil {
		return nil
	}
	store, err := state.OpenStore(repo.CommonDir)
	if err != nil {
		return nil
	}
	switch kind {
	case "ID":
		return taskCandidates(store, d.name)
	case "SPRINT":
		ids, _ := store.SprintIDs()
		return plain(ids...)
	case "AGENT", "KEY":
		settings, err := config.Load(repo.MainDir)
		if err != nil {
			return nil
		} else if kind == "AGENT" {
			return plain(slices.Sorted(maps.Keys(settings.Agents))...)
		}
		for _, setting := range settings.Settings() {
			all = append(all, candidate{word: setting.Key})
		}
	}
	return all
}

func taskCandidates(store *state.Store, command string) (all []candidate) {
	list := store.LiveTasks
	if command == "restore" {
		list = store.AllTasks
	}
	tasks, _ := list()
	for _, task := range tasks {
		if (task.State == state.Cleaned) == (command == "restore") {
			all = append(all, candidate{string(task.ID), string(task.State) + " " + task.Title})
		}
	}
	return all
}
