package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

// input is what the user has given a command, and a way to ask for more.
type input struct {
	command string
	flags   *cli.Context
	args    []string
	program []string // what followed "--"
	user    *asker
}

func (in *input) take(command string, parsed *cli.Context, takesCommand bool) {
	in.command = command
	in.flags = parsed
	in.args = parsed.Args().Slice()
	if i := slices.Index(in.args, "--"); i >= 0 && takesCommand {
		in.program = in.args[i+1:]
		in.args = in.args[:i]
	} else if i >= 0 {
		in.args = slices.Delete(in.args, i, i+1)
	}
}

// optionalArg is empty if the command's one argument was left out.
func (in *input) optionalArg() string { return strings.Join(in.args, "") }

// task is the first argument. To ops, no name means the task that the user stands
// in, so an empty argument, as from a variable that is not set, must not pass for that.
func (in *input) task() string {
	if len(in.args) == 0 {
		return ""
	}
	return cmp.Or(in.args[0], `""`)
}

// on reports whether a boolean flag is set, on this command or its parent.
func (in *input) on(name string) bool {
	return slices.ContainsFunc(in.flags.Lineage(), func(c *cli.Context) bool { return c.Command != nil && c.Bool(name) })
}

func (in *input) anyOn(names ...string) bool { return slices.ContainsFunc(names, in.on) }

// list returns the values of a listFlag.
func (in *input) list(name string) []string {
	return nonBlank(strings.Split(strings.Join(in.flags.StringSlice(name), ","), ","))
}

func nonBlank(texts []string) (kept []string) {
	for _, text := range texts {
		if text := strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// choice returns a flag that must be unset or one of the choices.
func (in *input) choice(name string, choices ...string) (string, error) {
	value := strings.ToLower(in.flags.String(name))
	if value != "" && !slices.Contains(choices, value) {
		return "", usage("--%s is %q, and must be one of: %s", name, value, strings.Join(choices, ", "))
	}
	return value, nil
}

// exclusive refuses more than one of the flags.
func (in *input) exclusive(names ...string) error {
	given := slices.DeleteFunc(names, func(name string) bool { return !in.flags.IsSet(name) })
	if len(given) > 1 {
		return usage("--%s and --%s do not go together", given[0], given[1])
	}
	return nil
}

// excludes refuses one flag along with any of the others.
func (in *input) excludes(name string, others ...string) (err error) {
	for _, other := range others {
		err = cmp.Or(err, in.exclusive(name, other))
	}
	return err
}

// prose joins the words, or reads stdin if they are just "-".
func (in *input) prose(words []string) (string, error) {
	if !slices.Equal(words, []string{"-"}) {
		return strings.Join(words, " "), nil
	}
	decoded := transform.NewReader(in.user.stdin, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, ops.MaxPrompt+1))
	return string(text), cmp.Or(err, ops.CheckPrompt(string(text)))
}
