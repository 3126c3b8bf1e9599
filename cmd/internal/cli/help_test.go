package cli

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/urfave/cli/v2"
	"mvdan.cc/sh/v3/shell"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

// disarmed returns the tree with every command doing nothing but note its name.
func disarmed(tree []command, ran *string) []command {
	for i := range tree {
		if tree[i].run != nil {
			tree[i].run = func(_ context.Context, _ *ops.Caller, in *input, _ *printer) error {
				*ran = in.command
				return nil
			}
		}
		disarmed(tree[i].subcommands, ran)
	}
	return tree
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	for _, topic := range topics("", commands()) {
		words, err := shell.Fields(topic.example, nil)
		require.NoError(t, err, topic.path)
		ran := ""
		out := new(bytes.Buffer)
		args := append([]string{"git-deckent"}, words...)
		assert.Zero(t, execute(t.Context(), disarmed(commands(), &ran), args, nil, out, out), "%s: %s", topic.path, out)
		assert.True(t, strings.HasPrefix(ran+" ", topic.path+" "), "the example of %q is %q", topic.path, topic.example)
	}
}

func TestEveryCommandIsListedAndExplained(t *testing.T) {
	help := func(words ...string) string {
		out := new(bytes.Buffer)
		require.Zero(t, Main(append([]string{"git-deckent"}, words...), nil, out, out), out.String())
		assert.NotContains(t, out.String(), "%!")
		return out.String()
	}
	assert.LessOrEqual(t, strings.Count(help("-h"), "\n"), 40, "the short help fits a screen")
	assert.Equal(t, help("-h"), help("help"))
	list := help("help", "--all")
	for _, d := range visible(commands()) {
		assert.Equal(t, 1, strings.Count(list, "\n  "+d.name+" "), "%s is listed once", d.name)
	}
	for _, topic := range topics("", commands()) {
		words := strings.Fields(topic.path)
		text := help(append(slices.Clone(words), "-h")...)
		assert.NotEmpty(t, topic.summary, topic.path)
		assert.Contains(t, text, "\n  git deckent "+topic.example+"\n")
		assert.Equal(t, text, help(append([]string{"help"}, words...)...))
		for _, doc := range describeFlags(topic.flags) {
			assert.Contains(t, text, "\n  "+doc.synopsis()+" ")
			assert.NotEmpty(t, doc.usage, "%s %s", topic.path, doc.names[0])
		}
	}
}

func TestEveryCommandIsInTheFileOfItsName(t *testing.T) {
	for _, d := range visible(commands()) {
		source, err := os.ReadFile(strings.ReplaceAll(d.name, "-", "_") + ".go")
		require.NoError(t, err)
		assert.Contains(t, string(source), fmt.Sprintf("name: %q", d.name))
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../../docs/commands.md"
	want := reference()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	if strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Fatal("docs/commands.md is out of date; regenerate it with: " + regenerate)
	}
}

const regenerate = "go test ./cmd/internal/cli -run TestReferenceIsCurrent -update"

// reference writes docs/commands.md.
func reference() string {
	page := new(strings.Builder)
	escape := strings.NewReplacer("<", `\<`, "*", `\*`, "|", `\|`, "~", `\~`).Replace
	prose := func(text string) {
		inCode := false
		for line := range strings.SplitSeq(text, "\n") {
			isCode := strings.HasPrefix(line, " ")
			if !isCode || !inCode {
				page.WriteString("\n")
			}
			inCode = isCode
			if isCode {
				fmt.Fprintf(page, "    %s\n", strings.TrimSpace(line))
			} else {
				fmt.Fprintln(page, escape(line))
			}
		}
	}
	table := func(flags []cli.Flag) {
		for i, doc := range describeFlags(flags) {
			if i == 0 {
				page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
			}
			fmt.Fprintf(page, "| `%s` | %s |\n", strings.ReplaceAll(doc.synopsis(), "|", `\|`), escape(flagText(show.Style{}, doc)))
		}
	}

	fmt.Fprintf(page, "# Commands\n\n<!-- Generated from the command tree by: %s -->\n", regenerate)
	prose(introduction + "\nExit status: " + exitStatuses + "\nEvery command takes these flags:")
	table(commonFlags())
	page.WriteString("\n| Group | Commands |\n|---|---|\n")
	for _, group := range groups {
		var links []string
		for _, d := range inGroup(commands(), group) {
			links = append(links, fmt.Sprintf("[%s](#%[1]s)", d.name))
		}
		fmt.Fprintf(page, "| %s | %s |\n", group, strings.Join(links, ", "))
	}
	for _, group := range groups {
		fmt.Fprintf(page, "\n## %s\n", group)
		for _, topic := range topics("", inGroup(commands(), group)) {
			fmt.Fprintf(page, "\n### %s\n\n`%s`\n", topic.path, topic.synopsis())
			prose(topic.description())
			table(topic.flags)
			fmt.Fprintf(page, "\n```sh\ngit deckent %s\n```\n", topic.example)
		}
	}
	return page.String()
}
