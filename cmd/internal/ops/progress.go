package ops

import (
	"context"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/state"
)

// Doing is a kind of long work, of which other requests can ask how far it has got.
type Doing string

// The kinds of long work.
const (
	DoingLand    Doing = "land"
	DoingResolve Doing = "resolve"
	// DoingCheck is a briefing's run of the checks on its tasks together.
	DoingCheck Doing = "check"
)

// maxProgressLines bounds the search for the task that breaks a check, which runs the checks many times.
const maxProgressLines = 100

// Progress is how far this process has got with one kind of work in a project.
type Progress struct {
	Running bool `json:"running"`
	// Tasks are those of a landing or a resolving.
	Tasks []string `json:"tasks,omitempty"`
	// Lines has the newest steps, in the order in which they began.
	Lines []ProgressLine `json:"lines"`
}

// ProgressLine is a check, a set-up command or an agent's run.
type ProgressLine struct {
	Name string `json:"name"`
	// Command is what a check or a set-up runs. Task is set for an agent's run.
	Command string       `json:"command,omitempty"`
	Task    state.TaskID `json:"task,omitempty"`
	// Status is "started", "passed" or "failed".
	Status string `json:"status"`
}

// GetProgress says how far the newest work of that kind has got. It starts no git, so it may be asked often.
func GetProgress(ctx context.Context, c *Caller, doing Doing) (Progress, error) {
	if _, err := c.open(ctx, readers); err != nil {
		return Progress{}, err
	}
	if !slices.Contains([]Doing{DoingLand, DoingResolve, DoingCheck}, doing) {
		return Progress{}, invalid("progress is kept of land, resolve and check")
	}
	return c.progressOf(doing).read(), nil
}

// withProgress does the work with a caller whose checks show in [GetProgress]. That caller has notices of its own.
// The repository must be open. Work of one kind takes turns, so a second is refused while the first runs.
func (c *Caller) withProgress(ctx context.Context, doing Doing, work func(*Caller) error) error {
	log := c.progressOf(doing)
	if !log.begin() {
		return state.Refuse("this is already under way").Because(state.ErrBusy).WithHint("try again when it has ended")
	}
	defer log.end()
	opened := c.opened.Load()
	options := opened.options
	options.Progress = log.addEvent
	reporting := &Caller{role: c.role, openFolder: func(ctx context.Context) (*repository, error) {
		return openRepository(ctx, opened.dir, options, opened.readings)
	}}
	r, err := reporting.open(ctx, readers)
	if err != nil {
		return err
	}
	log.warn = r.Notice
	return work(reporting)
}

func (c *Caller) progressOf(doing Doing) *progressLog {
	log, _ := c.readings().progress.LoadOrStore(doing, new(progressLog))
	return log.(*progressLog)
}

// progressLog is a [Progress] that one request writes while others read it.
type progressLog struct {
	// warn gets the warnings of the commands.
	warn func(...state.Message)

	mu       sync.Mutex
	progress Progress
}

// begin reports false if work is running already.
func (p *progressLog) begin() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.progress.Running {
		return false
	}
	p.progress = Progress{Running: true}
	return true
}

func (p *progressLog) setTasks(names []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.progress.Tasks = names
}

func (p *progressLog) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.progress.Running = false
}

func (p *progressLog) read() Progress {
	p.mu.Lock()
	defer p.mu.Unlock()
	copied := p.progress
	copied.Lines = state.OrEmpty(slices.Clone(copied.Lines))
	return copied
}

func (p *progressLog) addEvent(event state.Event) {
	switch step := event.Params; event.Type {
	case state.EventWarning:
		p.warn(state.Say("%v", step.Text))
	case state.EventCheck, state.EventCommand:
		p.add(ProgressLine{Name: step.Name, Command: step.Command, Status: step.Status})
	}
}

// add begins a line, or ends the last. Steps run one after another.
func (p *progressLog) add(line ProgressLine) {
	p.mu.Lock()
	defer p.mu.Unlock()
	lines := p.progress.Lines
	if line.Status == state.StepStarted {
		if last := len(lines) - 1; last >= 0 && lines[last].Status == state.StepStarted {
			lines[last].Status = state.StepPassed // set-up tells only of a command's start, and ends at a failure
		}
		lines = append(lines, line)
		p.progress.Lines = lines[max(len(lines)-maxProgressLines, 0):]
		return
	}
	if len(lines) > 0 {
		lines[len(lines)-1].Status = line.Status
	}
}
