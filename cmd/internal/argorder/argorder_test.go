package argorder

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/urfave/cli/v2"
)

// newApp returns an app whose commands print what they were given.
func newApp(out io.Writer) *cli.App {
	report := func(c *cli.Context) error {
		_, err := fmt.Fprintf(out, "%s C=%s base=%s stat=%t %q",
			c.Command.Name, c.String("C"), c.String("base"), c.Bool("stat"), c.Args().Slice())
		return err
	}
	leaf := func(name string, aliases ...string) *cli.Command {
		return &cli.Command{
			Name: name, Aliases: aliases, Usage: "about " + name, HideHelpCommand: true, Action: report,
			Flags: []cli.Flag{&cli.StringFlag{Name: "base", Aliases: []string{"b"}}, &cli.BoolFlag{Name: "stat"}},
		}
	}
	raw := leaf("raw")
	raw.SkipFlagParsing = true
	memory := leaf("memory")
	memory.Subcommands = []*cli.Command{leaf("add")}
	return &cli.App{
		Name: "app", Writer: out, ErrWriter: io.Discard, EnableBashCompletion: true,
		ExitErrHandler: func(*cli.Context, error) {},
		Flags:          []cli.Flag{&cli.StringFlag{Name: "C"}},
		Commands: []*cli.Command{
			leaf("review", "r"), raw, memory,
			{Name: "config", Aliases: []string{"cfg"}, Subcommands: []*cli.Command{leaf("set", "s")}},
		},
	}
}

// words splits a command line in which _ stands for a space inside a word.
func words(line string) []string {
	args := strings.Fields("app " + line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "_", " ")
	}
	return args
}

func run(line string) (string, error) {
	var out strings.Builder
	app := newApp(&out)
	args, err := Reorder(app, words(line))
	if err == nil {
		err = app.Run(args)
	}
	return out.String(), err
}

func TestCommandsGetTheirFlags(t *testing.T) {
	for line, want := range map[string]string{
		"review":                          `review C= base= stat=false []`,
		"review 1 --stat 2":               `review C= base= stat=true ["1" "2"]`,
		"r 1 -b main 2":                   `review C= base=main stat=false ["1" "2"]`,
		"review 1 --base=a_b 2":           `review C= base=a b stat=false ["1" "2"]`,
		"review 1 -base --stat":           `review C= base=--stat stat=false ["1"]`,
		"review 1 --base -h":              `review C= base=-h stat=false ["1"]`,
		"-C raw review 1 --stat":          `review C=raw base= stat=true ["1"]`,
		"cfg s key --stat value":          `set C= base= stat=true ["key" "value"]`,
		"memory add note --stat":          `add C= base= stat=true ["note"]`,
		"memory note --stat add":          `memory C= base= stat=true ["note" "add"]`,
		"review help - --stat":            `review C= base= stat=true ["help" "-"]`,
		"review -_fix_x=1 --stat":         `review C= base= stat=true ["- fix x=1"]`,
		"review -- make -h":               `review C= base= stat=false ["--" "make" "-h"]`,
		"review 1 --stat -- a --base -- ": `review C= base= stat=true ["1" "--" "a" "--base" "--"]`,
		"raw 1 --base":                    `raw C= base= stat=false ["1" "--base"]`,
	} {
		out, err := run(line)
		require.NoError(t, err, line)
		assert.Equal(t, want, out, line)
	}
}

func TestHelpDropsPositionals(t *testing.T) {
	for _, line := range []string{"review 1 -h", "review --help 1", "review 1 -h -- a", "help review"} {
		out, err := run(line)
		require.NoError(t, err, line)
		assert.Contains(t, out, "app review - about review", line)
	}
}

func TestUsageErrors(t *testing.T) {
	for line, want := range map[string]string{
		"review 1 --base":   "flag --base needs a value",
		"review -b -- make": "flag -b needs a value",
		"-C":                "flag -C needs a value",
		"review 1 --bogus":  "not defined: -bogus",
	} {
		_, err := run(line)
		require.ErrorContains(t, err, want, line)
	}
}

func TestLeftAlone(t *testing.T) {
	for _, line := range []string{"", "bogus 1 --stat", "config bogus --stat", "review 1 --base " + completionFlag} {
		got, err := Reorder(newApp(io.Discard), words(line))
		require.NoError(t, err)
		assert.Equal(t, words(line), got)
	}
}

func FuzzReorder(f *testing.F) {
	for _, seed := range []string{"review 1 --stat", "-C d cfg s k -b v -- -x", "r -_a - --base", "memory x -h", "r --- -= --"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := words(line)
		got, err := Reorder(newApp(io.Discard), args)
		require.Equal(t, words(line), args, "the input is not modified")
		if err != nil {
			require.ErrorContains(t, err, "needs a value")
			return
		}
		if slices.Equal(got, args) || slices.ContainsFunc(got, func(w string) bool { return isFlag(w) && isHelp(&cli.Command{}, w) }) {
			return
		}
		require.ElementsMatch(t, append(words(line), separator), got, "only a separator is added")
		if at := slices.Index(args, separator); at >= 0 {
			require.Equal(t, args[at:], got[at+1:], "nothing moves after the user's separator")
		}
	})
}

// The library itself is the judge: wherever the flags stand, the command gets the same.
func FuzzFlagsMayStandAnywhere(f *testing.F) {
	f.Add("1", "help", "--stat", uint8(1), uint8(2))
	f.Add("-", "- fix this", "", uint8(2), uint8(0))
	f.Fuzz(func(t *testing.T, first, second, base string, baseAt, statAt uint8) {
		given := []string{first, second}
		if slices.ContainsFunc(given, isFlag) || slices.ContainsFunc([]string{first, second, base}, func(w string) bool { return w == separator || w == completionFlag }) {
			t.Skip()
		}
		groups := slices.Insert([][]string{{first}, {second}}, int(baseAt%3), []string{"--base", base})
		groups = slices.Insert(groups, int(statAt%4), []string{"--stat"})
		var out strings.Builder
		app := newApp(&out)
		args, err := Reorder(app, append([]string{"app", "config", "set"}, slices.Concat(groups...)...))
		require.NoError(t, err)
		require.NoError(t, app.Run(args))
		require.Equal(t, fmt.Sprintf("set C= base=%s stat=true %q", base, given), out.String())
	})
}
