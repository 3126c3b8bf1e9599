package httpapi

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state"
)

func (c *call) memory() *memory.Files { return memory.Open(c.runner.Store, c.runner.Home) }

func getMemory(c *call) (content, error) {
	text := c.memory().Read().Memory
	if text == "" {
		return content{}, fail(http.StatusNotFound, "Memory file not found")
	}
	return content{text}, nil
}

type debtReply struct {
	content
	Items []memory.Debt `json:"items"`
}

func getDebt(c *call) (*debtReply, error) {
	read := c.memory().Read()
	if read.DebtText == "" {
		return nil, fail(http.StatusNotFound, "Debt file not found")
	}
	return &debtReply{content{read.DebtText}, state.OrEmpty(read.Debt)}, nil
}

// wordedMetrics is a sprint's log in words.
type wordedMetrics struct {
	Tasks     string `json:"tasks"`
	Completed string `json:"completed"`
	NoGoRate  string `json:"noGoRate"`
	Coverage  string `json:"coverage"`
	Duration  string `json:"duration"`
}

func worded(log memory.SprintLog) wordedMetrics {
	duration := (time.Duration(log.DurationMs) * time.Millisecond).Round(time.Second).String()
	return wordedMetrics{
		Tasks: strconv.Itoa(log.TotalTasks), Completed: strconv.Itoa(log.CompletedTasks),
		NoGoRate: fmt.Sprintf("%.0f%%", 100*float64(log.NoGoTasks)/float64(max(log.TotalTasks, 1))),
		Coverage: strings.Replace(log.Coverage(), ".0%", "%", 1), Duration: strings.Replace(duration, "m0s", "m", 1),
	}
}

// history leaves out a log that cannot be read, unless none can.
func (c *call) history() ([]memory.SprintLog, error) {
	logs, err := c.memory().History()
	if len(logs) > 0 {
		return logs, nil
	}
	return nil, err
}

type sprintLog struct {
	ID      string        `json:"id"`
	Metrics wordedMetrics `json:"metrics"`
	Tasks   []string      `json:"tasks"`
}

func getSprintLog(c *call) (*sprintLog, error) {
	logs, err := c.history()
	if err != nil {
		return nil, err
	} else if len(logs) == 0 {
		return nil, fail(http.StatusNotFound, "No sprint logs found")
	}
	last := logs[len(logs)-1]
	reply := &sprintLog{last.ID, worded(last), []string{}}
	for _, task := range last.Tasks {
		reply.Tasks = append(reply.Tasks, fmt.Sprintf("%s %s — %s", task.ID, task.Title, task.Verdict))
	}
	return reply, nil
}

type historyEntry struct {
	ID string `json:"id"`
	wordedMetrics
	Log memory.SprintLog `json:"log" jsonschema:"the same in numbers"`
}

func getHistory(c *call) ([]historyEntry, error) {
	logs, err := c.history()
	entries := make([]historyEntry, len(logs))
	for i, log := range logs {
		entries[i] = historyEntry{log.ID, worded(log), log}
	}
	return entries, err
}
