package cli

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
)

func managedDocsCommand() command {
	sectionFlags := func() []cli.Flag {
		return []cli.Flag{
			listFlag("auto", "rewrite these `SECTIONS`: Sprint Metrics, Active Debt, Sprint History, Agent Performance"),
			listFlag("protect", "never rewrite these `SECTIONS`"),
		}
	}
	return command{
		name: "docs", group: groupSprints,
		summary: "keep sections of your own documents up to date after each sprint",
		details: "Only the text under the automatic headings is rewritten. The list is in .deckent/docs.json.",
		example: "docs add README.md --auto 'Active Debt'",
		run:     withMemory(runDocsList),
		subcommands: []command{
			{
				name: "add", args: "FILE", least: 1, most: 1, flags: sectionFlags(),
				summary: "manage a Markdown or text file; without --auto it gets all four sections",
				example: "docs add README.md --auto 'Active Debt,Sprint History'",
				run:     withDoc("Managing %s", (*memory.Files).AddDoc),
			},
			{
				name: "remove", args: "FILE", least: 1, most: 1,
				summary: "stop managing a file, and leave it as it is",
				example: "docs remove README.md",
				run: withDoc("No longer managing %s", func(files *memory.Files, doc memory.Doc) (memory.Doc, error) {
					return files.RemoveDoc(doc.Path)
				}),
			},
			{name: "list", summary: "list the managed files", example: "docs list", run: withMemory(runDocsList)},
			{
				name: "update", args: "FILE", least: 1, most: 1, flags: sectionFlags(),
				summary: "replace a file's list of automatic or of protected sections",
				example: "docs update README.md --protect 'Active Debt'",
				run: func(s *session) error {
					if !s.flags.IsSet("auto") && !s.flags.IsSet("protect") {
						return usage("'%s' needs --auto or --protect", s.command)
					}
					return withDoc("Changed the sections of %s", (*memory.Files).ChangeDoc)(s)
				},
			},
			{name: "run", summary: "rewrite the automatic sections now", example: "docs run", run: withMemory(runDocsRun)},
		},
	}
}

// withDoc runs a change to the file that the argument names, and reports it.
func withDoc(done string, change func(*memory.Files, memory.Doc) (memory.Doc, error)) func(*session) error {
	return withMemory(func(s *session, files *memory.Files) (err error) {
		var doc memory.Doc
		doc.Path, err = filepath.Abs(s.args[0])
		if err != nil {
			return err
		}
		if s.flags.IsSet("auto") {
			doc.AutoSections = state.OrEmpty(s.list("auto"))
		}
		if s.flags.IsSet("protect") {
			doc.ProtectedSections = state.OrEmpty(s.list("protect"))
		}
		doc, err = change(files, doc)
		if err != nil {
			return err
		}
		return s.result(doc, func() {
			s.say(done, doc.Path)
			if s.command != "docs remove" {
				s.hint("its sections are written after each sprint, or now with 'git deckent docs run'")
			}
		})
	})
}

func runDocsList(s *session, files *memory.Files) error {
	docs, err := files.Docs()
	if err != nil {
		return err
	}
	return s.result(docs, func() {
		if len(docs) == 0 {
			s.progress("No file is managed.")
			s.hint("add one with 'git deckent docs add FILE'")
			return
		}
		names := func(sections []string) string { return orDash(term.Safe(strings.Join(sections, ", "))) }
		rows := make([][]string, len(docs))
		for i, doc := range docs {
			rows[i] = []string{term.Safe(doc.Path), names(doc.AutoSections), names(doc.ProtectedSections)}
		}
		s.table([]string{"FILE", "AUTOMATIC", "PROTECTED"}, 2, rows)
	})
}

func runDocsRun(s *session, files *memory.Files) error {
	changed, problems := files.RunDocs()
	if err := s.result(struct {
		Updated []string `json:"updated"`
	}{changed}, func() {
		for _, file := range changed {
			s.say("Updated %s", file)
		}
		if len(changed) == 0 && problems == nil {
			s.say("No managed file needed a change")
		}
	}); err != nil {
		return err
	}
	return problems
}
