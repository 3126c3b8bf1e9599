package httpapi

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func memoryRoutes() []Route {
	return []Route{
		get("/api/sprint", "The latest sprint's log", getSprintLog),
		get("/api/history", "Every sprint's log, oldest first", getHistory),
		get("/api/history/report", "The logs in numbers, and what is wrong with those that cannot be read", reportHistory),
		get("/api/memory", "The text of MEMORY.md", getMemory),
		get("/api/debt", "The text of DEBT.md, and its rows", getDebt),
		get("/api/doctor", "The health checks", getDoctor),
		get("/api/config", "The resolved configuration, without secrets", getConfig),
		post("/api/config", "Change harmless settings", setConfig),
		get("/api/settings", "Each setting, its source, and whether it can be changed from here", listSettings),
		get("/api/openapi.json", "This document", getOpenAPI).everywhere(),
	}
}

func getMemory(c *call) (content, error) {
	text, err := ops.ReadMemory(c.ctx, c.caller)
	if err == nil && text == "" {
		err = plainNotFound("Memory file not found")
	}
	return content{text}, err
}

func getDebt(c *call) (ops.Debts, error) {
	debts, err := ops.ReadDebts(c.ctx, c.caller)
	if err == nil && debts.Content == "" {
		err = plainNotFound("Debt file not found")
	}
	return debts, err
}

// wordedMetrics is a sprint's log in words. Scripts read them, so their form is fixed.
type wordedMetrics struct {
	Tasks     string `json:"tasks"`
	Completed string `json:"completed"`
	NoGoRate  string `json:"noGoRate"`
	Coverage  string `json:"coverage"`
	Duration  string `json:"duration"`
}

func worded(log ops.SprintLog) wordedMetrics {
	duration := (time.Duration(log.DurationMs) * time.Millisecond).Truncate(time.Second).String()
	return wordedMetrics{
		Tasks: strconv.Itoa(log.TotalTasks), Completed: strconv.Itoa(log.CompletedTasks),
		NoGoRate: fmt.Sprintf("%.0f%%", 100*float64(log.NoGoTasks)/float64(max(log.TotalTasks, 1))),
		Coverage: strings.Replace(log.Coverage(), ".0%", "%", 1), Duration: strings.Replace(duration, "m0s", "m", 1),
	}
}

type sprintLog struct {
	ID      string        `json:"id"`
	Metrics wordedMetrics `json:"metrics"`
	Tasks   []string      `json:"tasks"`
}

func getSprintLog(c *call) (*sprintLog, error) {
	logs, err := ops.History(c.ctx, c.caller, 1)
	if err != nil {
		return nil, err
	} else if len(logs) == 0 {
		return nil, plainNotFound("No sprint logs found")
	}
	reply := &sprintLog{logs[0].ID, worded(logs[0]), []string{}}
	for _, task := range logs[0].Tasks {
		reply.Tasks = append(reply.Tasks, fmt.Sprintf("%s %s — %s", task.ID, task.Title, task.Verdict))
	}
	return reply, nil
}

type historyEntry struct {
	ID string `json:"id"`
	wordedMetrics
	Log ops.SprintLog `json:"log" jsonschema:"the same in numbers"`
}

func reportHistory(c *call) (*ops.HistoryReport, error) { return ops.ReportHistory(c.ctx, c.caller) }

func getHistory(c *call) ([]historyEntry, error) {
	logs, err := ops.History(c.ctx, c.caller, 0)
	entries := make([]historyEntry, len(logs))
	for i, log := range logs {
		entries[i] = historyEntry{log.ID, worded(log), log}
	}
	return entries, err
}
