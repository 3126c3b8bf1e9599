package cli

import (
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
)

func memoryCommands() []command {
	return []command{
		{
			name: "retro", group: groupSprints,
			summary: "show the latest sprint's retrospective",
			example: "retro",
			run:     withMemory(runRetro),
		},
		{
			name: "history", group: groupSprints,
			summary: "list the finished sprints, archived ones too, oldest first",
			example: "history --last 5",
			flags:   []cli.Flag{&cli.IntFlag{Name: "last", Usage: "show only the newest `N` sprints", DefaultText: "all"}},
			run:     withMemory(runHistory),
		},
		{
			name: "archive-debt", group: groupSprints,
			summary: "move resolved debt from .brain/DEBT.md to the archive",
			example: "archive-debt",
			run:     withMemory(runArchiveDebt),
		},
		managedDocsCommand(),
	}
}

// withMemory gives a command the brain's files in the user's working tree.
func withMemory(run func(*session, *memory.Files) error) func(*session) error {
	return func(s *session) error {
		r, err := s.open()
		if err != nil {
			return err
		}
		return run(s, memory.Open(r.Store, r.Home))
	}
}

func (s *session) sayNoSprintFinished() {
	s.progress("No sprint has finished yet.")
	s.hint("run one with 'git deckent start'")
}

func runRetro(s *session, files *memory.Files) error {
	text, err := files.Retrospective()
	if err != nil {
		return err
	}
	return s.result(struct {
		Content string `json:"content"`
	}{text}, func() {
		if text == "" {
			s.sayNoSprintFinished()
			return
		}
		_, _ = io.WriteString(s.stdout, term.SafeBlock(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))+"\n")
	})
}

func runHistory(s *session, files *memory.Files) error {
	last := s.flags.Int("last")
	if s.flags.IsSet("last") && last < 1 {
		return usage("--last is %d, and must be 1 or more", last)
	}
	logs, unread := files.History()
	if last > 0 {
		logs = logs[max(0, len(logs)-last):]
	}
	if err := s.result(logs, func() {
		if len(logs) == 0 {
			if unread == nil {
				s.sayNoSprintFinished()
			}
			return
		}
		rows := make([][]string, len(logs))
		for i, log := range logs {
			rows[i] = []string{
				s.palette().Bold(log.ID), strconv.Itoa(log.TotalTasks), strconv.Itoa(log.CompletedTasks), strconv.Itoa(log.TechDebtTasks),
				strconv.Itoa(log.NoGoTasks), log.Coverage(), term.Duration(time.Duration(log.DurationMs) * time.Millisecond), orDash(term.Safe(log.Title)),
			}
		}
		s.table([]string{"SPRINT", "TASKS", "PASSED", "DEBT", "NO-GO", "COVERAGE", "TIME", "GOAL"}, 7, rows)
	}); err != nil {
		return err
	}
	return unread
}

func runArchiveDebt(s *session, files *memory.Files) error {
	archived, remaining, err := files.ArchiveDebt()
	if err != nil {
		return err
	}
	return s.result(struct {
		Archived  int `json:"archived"`
		Remaining int `json:"remaining"`
	}{archived, remaining}, func() {
		if archived == 0 {
			s.say("No resolved debt to archive; %d item(s) remain open", remaining)
			return
		}
		s.say("Archived %d resolved item(s) in .brain/archive/DEBT-ARCHIVE.md; %d remain open", archived, remaining)
	})
}
