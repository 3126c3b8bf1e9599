package ops

import (
	"context"
	"errors"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
)

// openMemory is open, for the files in which sprints write down what they learned.
func (c *Caller) openMemory(ctx context.Context, needed access) (*memory.Files, error) {
	r, err := c.open(ctx, needed)
	if err != nil {
		return nil, err
	}
	return memory.Open(r.Store, r.Home), nil
}

// ReadMemory returns the text of MEMORY.md, which is empty if there is none.
func ReadMemory(ctx context.Context, c *Caller) (string, error) {
	files, err := c.openMemory(ctx, readers)
	if err != nil {
		return "", err
	}
	known := files.Read()
	return known.Memory, c.unlessPartial(len(known.Memory), errors.Join(known.Problems...))
}

// Debts is DEBT.md, as text and as rows.
type Debts struct {
	Content string `json:"content"`
	Items   []Debt `json:"items"`
}

// ReadDebts returns DEBT.md, whose content is empty if there is none.
func ReadDebts(ctx context.Context, c *Caller) (Debts, error) {
	files, err := c.openMemory(ctx, readers)
	if err != nil {
		return Debts{}, err
	}
	known := files.Read()
	debts := Debts{Content: known.DebtText, Items: state.OrEmpty(known.Debt)}
	return debts, c.unlessPartial(len(known.DebtText), errors.Join(known.Problems...))
}

// Archived counts the debts that were moved to the archive, and those that are still open.
type Archived struct {
	Archived  int `json:"archived"`
	Remaining int `json:"remaining"`
}

// ArchiveDebts moves the resolved debts to the archive.
func ArchiveDebts(ctx context.Context, c *Caller) (Archived, error) {
	files, err := c.openMemory(ctx, onlyTerminal)
	if err != nil {
		return Archived{}, err
	}
	archived, remaining, err := files.ArchiveDebt()
	return Archived{Archived: archived, Remaining: remaining}, err
}

// ReadRetrospective returns the latest sprint's, which is empty until one has finished.
func ReadRetrospective(ctx context.Context, c *Caller) (string, error) {
	files, err := c.openMemory(ctx, readers)
	if err != nil {
		return "", err
	}
	c.catchUp(ctx)
	return files.Retrospective()
}

// History returns the logs of the newest finished sprints, oldest first, or with 0 of all.
func History(ctx context.Context, c *Caller, last int) ([]SprintLog, error) {
	files, err := c.openMemory(ctx, readers)
	if err != nil {
		return nil, err
	}
	c.catchUp(ctx)
	logs, err := files.History()
	if last > 0 {
		logs = logs[max(0, len(logs)-last):]
	}
	return state.OrEmpty(logs), c.unlessPartial(len(logs), err)
}

// HistoryReport is the logs that could be read, oldest first, and what is wrong with each of the others.
type HistoryReport struct {
	Logs       []CountedLog `json:"logs"`
	Unreadable []string     `json:"unreadable"`
}

// CountedLog is a sprint's log, with how many of its NoGoTasks never ran.
type CountedLog struct {
	SprintLog
	NotRunTasks int `json:"notRunTasks"`
}

// ReportHistory is [History] for a view that adds the logs up, and so must say which it lacks.
func ReportHistory(ctx context.Context, c *Caller) (*HistoryReport, error) {
	files, err := c.openMemory(ctx, readers)
	if err != nil {
		return nil, err
	}
	c.catchUp(ctx)
	logs, problems := files.History()
	report := &HistoryReport{Logs: []CountedLog{}, Unreadable: []string{}}
	for _, log := range logs {
		report.Logs = append(report.Logs, CountedLog{log, log.NeverRan()})
	}
	if problems != nil {
		report.Unreadable = strings.Split(problems.Error(), "\n") // joined errors take a line each
	}
	return report, nil
}
