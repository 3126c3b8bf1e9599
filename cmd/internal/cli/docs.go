package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func docsCommand() command {
	sectionFlags := func() []cli.Flag {
		return []cli.Flag{
			listFlag("auto", "rewrite these `SECTIONS`: Sprint Metrics, Active Debt, Sprint History, Agent Performance"),
			listFlag("protect", "never rewrite these `SECTIONS`"),
		}
	}
	return command{
		name: "docs", group: groupSprints, run: listDocs,
		summary: "keep sections of your own documents up to date after each sprint",
		details: "Only the text under the automatic headings is rewritten. The list is in .deckent/docs.json.",
		example: "docs add README.md --auto 'Active Debt'",
		subcommands: []command{{
			name: "add", args: "FILE", least: 1, most: 1, flags: sectionFlags(), run: changeDoc(ops.AddDoc, "Managing %s"),
			summary: "manage a Markdown or text file; without --auto it gets all four sections",
			example: "docs add README.md --auto 'Active Debt,Sprint History'",
		}, {
			name: "remove", args: "FILE", least: 1, most: 1, run: changeDoc(ops.RemoveDoc, "No longer managing %s"),
			summary: "stop managing a file, and leave it as it is",
			example: "docs remove README.md",
		}, {
			name: "list", summary: "list the managed files", example: "docs list", run: listDocs,
		}, {
			name: "update", args: "FILE", least: 1, most: 1, flags: sectionFlags(), run: updateDoc,
			summary: "replace a file's list of automatic or of protected sections",
			example: "docs update README.md --protect 'Active Debt'",
		}, {
			name: "run", summary: "rewrite the automatic sections now", example: "docs run", run: rewriteDocs,
		}},
	}
}

func updateDoc(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	if !in.flags.IsSet("auto") && !in.flags.IsSet("protect") {
		return usage("'%s' needs --auto or --protect", in.command)
	}
	return changeDoc(ops.ChangeDoc, "Changed the sections of %s")(ctx, c, in, out)
}

// changeDoc makes a change to the file that the argument names, and then says what was done.
func changeDoc(change func(context.Context, *ops.Caller, ops.Doc) (ops.Doc, error), done string) action {
	return func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
		path, err := filepath.Abs(in.args[0])
		if err != nil {
			return err
		}
		doc := ops.Doc{Path: path}
		if in.flags.IsSet("auto") {
			doc.AutoSections = state.OrEmpty(in.list("auto"))
		}
		if in.flags.IsSet("protect") {
			doc.ProtectedSections = state.OrEmpty(in.list("protect"))
		}
		doc, err = change(ctx, c, doc)
		if err != nil {
			return err
		}
		return out.result(doc, func() {
			out.say(done, doc.Path)
			if in.command != "docs remove" {
				out.hint("its sections are written after each sprint, or now with 'git deckent docs run'")
			}
		})
	}
}

func listDocs(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	docs, err := ops.ListDocs(ctx, c)
	if err != nil {
		return err
	}
	return out.result(docs, func() {
		if len(docs) == 0 {
			out.progress("No file is managed.")
			out.hint("add one with 'git deckent docs add FILE'")
		}
		var rows [][]string
		for _, doc := range docs {
			rows = append(rows, []string{cell(doc.Path), cell(strings.Join(doc.AutoSections, ", ")), cell(strings.Join(doc.ProtectedSections, ", "))})
		}
		out.table([]string{"FILE", "AUTOMATIC", "PROTECTED"}, rows, 2)
	})
}

func rewriteDocs(ctx context.Context, c *ops.Caller, _ *input, out *printer) error {
	changed, problems := ops.RewriteDocs(ctx, c) // those that were rewritten come with the error
	if changed == nil {
		return problems
	}
	err := out.result(struct {
		Updated []string `json:"updated"`
	}{changed}, func() {
		for _, file := range changed {
			out.say("Updated %s", file)
		}
		if len(changed) == 0 && problems == nil {
			out.say("No managed file needed a change")
		}
	})
	return cmp.Or(err, problems)
}
