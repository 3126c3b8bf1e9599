package hook

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

const maxLine = 300

// Notifier runs the user's notify command in the background, once for each call.
type Notifier struct {
	send    func(notice)
	sending sync.WaitGroup
}

// notice is what the command gets on stdin.
type notice struct {
	Event     string       `json:"event"`
	Title     string       `json:"title"`
	Message   string       `json:"message"`
	Project   string       `json:"project"`
	TaskID    state.TaskID `json:"taskId,omitempty"`
	RequestID string       `json:"requestId,omitempty"`
	SprintID  string       `json:"sprintId,omitempty"`
}

// NewNotifier returns the notifier of the project at home. It is nil, and does
// nothing, if the user has no such command. Ending ctx stops the commands.
func NewNotifier(ctx context.Context, settings *config.Config, home string, warn func(text string)) *Notifier {
	if strings.TrimSpace(settings.Notify) == "" {
		return nil
	}
	return &Notifier{send: func(n notice) {
		n.Title = oneLine("git-deckent: " + settings.ProjectName)
		n.Message = oneLine(n.Message)
		n.Project = home
		shell := newShell(append(gitops.Environ(),
			"DECKENT_EVENT="+n.Event, "DECKENT_TITLE="+n.Title, "DECKENT_MESSAGE="+n.Message, "DECKENT_PROJECT_DIR="+home,
			"DECKENT_TASK_ID="+string(n.TaskID), "DECKENT_REQUEST_ID="+n.RequestID, "DECKENT_SPRINT_ID="+n.SprintID))
		// Not in the project, whose files an interpreter might load unasked.
		dir, _ := os.UserHomeDir()
		if err := run(ctx, shell, dir, settings.Notify, n, settings); err != nil && ctx.Err() == nil {
			warn(fmt.Sprintf("the notify command %v", err))
		}
	}}
}

// Request tells of a request that has begun to wait for a human.
func (n *Notifier) Request(request state.Request) {
	n.start(notice{
		Event: string(request.Kind), TaskID: request.TaskID, RequestID: request.ID,
		Message: fmt.Sprintf("task %s waits for you: %s", request.TaskID, request.Summary),
	})
}

// Checkpoint tells of a checkpoint that a sprint has reached.
func (n *Notifier) Checkpoint(sprintID, phase string) {
	n.start(notice{Event: "checkpoint", SprintID: sprintID, Message: fmt.Sprintf("%s waits at its %s checkpoint", sprintID, phase)})
}

// Ended tells of a sprint that is complete or paused, and how it went or why.
func (n *Notifier) Ended(sprint *state.Sprint, detail string) {
	event := strings.ToLower(string(sprint.Status))
	n.start(notice{Event: event, SprintID: sprint.ID, Message: fmt.Sprintf("%s is %s: %s", sprint.ID, event, detail)})
}

// Pull tells of a pull request that has begun to wait for the user.
func (n *Notifier) Pull(task *state.Task) {
	pull := task.PullRequest
	n.start(notice{Event: "pull_request", TaskID: task.ID, Message: fmt.Sprintf("pull request #%d waits for you: %s", pull.Number, pull.Waiting)})
}

func (n *Notifier) start(what notice) {
	if n != nil {
		n.sending.Go(func() { n.send(what) })
	}
}

// Wait returns when every command has ended.
func (n *Notifier) Wait() {
	if n != nil {
		n.sending.Wait()
	}
}

// oneLine makes anyone's text a short line with no secret or control character.
func oneLine(text string) string {
	words := strings.FieldsFunc(redact.Text(text), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxLine {
		line = append(line[:maxLine-1], '…')
	}
	return string(line)
}
