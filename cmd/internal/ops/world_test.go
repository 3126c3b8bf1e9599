package ops

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.Install()
	testrepo.Main(m)
}

// scripted has an agent that waits while the file "hold" is in the git directory, and then writes a file.
const scripted = `agent = "script"
brain_planning = "structured"
[agents.script]
protocol = "command"
command = ["sh", "-c", 'while [ -e "$(git rev-parse --git-common-dir)/hold" ]; do sleep 0.05; done; echo $DECKENT_RUN_ID >"$DECKENT_TASK_ID.txt"']
`

// world is a real repository, in which the user prepares what an operation needs.
type world struct {
	testrepo.Repo
	t    *testing.T
	ctx  context.Context
	user *Caller
	// task is the task that was made last.
	task string
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, ctx: context.WithoutCancel(t.Context())}
	w.Repo = testrepo.New(t, "deckent.toml", scripted, "DIRECTIVES.md", "## Task 1: Write\n", "NOTES.md", "# Notes\n", "DECKENT.md", "# Rules\n")
	w.user = w.caller(Terminal)
	w.must(Trust(w.ctx, w.user, true))
	t.Cleanup(func() {
		_, _ = AbandonSprint(w.ctx, w.user, "") // there may be none
		w.must(StopAll(w.ctx, w.user))
		w.must(nil, AwaitQuiet(w.ctx, w.user, time.Minute))
	})
	return w
}

func (w *world) caller(role Role) *Caller { return NewCaller(role, w.Dir, Options{}) }

func (w *world) must(_ any, err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) made(task *Task, err error) {
	w.t.Helper()
	require.NoError(w.t, err)
	w.task = string(task.ID)
}

func (w *world) queued() { w.made(QueueTask(w.ctx, w.user, NewTask{Prompt: "Write"})) }

func (w *world) finished() {
	w.made(Run(w.ctx, w.user, NewTask{Prompt: "Write"}, RunOptions{}))
	w.must(Wait(w.ctx, w.user, []string{w.task}))
}

func (w *world) commented() {
	w.finished()
	w.must(AddComment(w.ctx, w.user, w.task, w.task+".txt", 1, "Why?"))
}

func (w *world) cleaned() {
	w.finished()
	w.must(CleanTask(w.ctx, w.user, w.task, true))
}

func (w *world) landed() {
	w.finished()
	w.must(Land(w.ctx, w.user, []string{w.task}, LandOptions{}))
}

func (w *world) updated() {
	w.finished()
	w.Commit("Move on", "other.txt", "new\n")
	w.must(Update(w.ctx, w.user, w.task, UpdateOptions{}, RunOptions{}))
}

func (w *world) drafted() { w.must(Plan(w.ctx, w.user, PlanOptions{Draft: true})) }

func (w *world) sprintRunning() {
	w.Write(".git/hold", "")
	w.must(StartSprint(w.ctx, w.user, StartOptions{Force: true}))
}

func (w *world) sprintPausedWith(permissions state.Permissions) {
	w.Write(".git/hold", "")
	options := StartOptions{Force: true}
	options.Permissions = permissions
	w.must(StartSprint(w.ctx, w.user, options))
	w.must(nil, PauseSprint(w.ctx, w.user, ""))
	w.must(nil, FollowSprint(w.ctx, w.user, "sprint-001", func(*Status) {}))
}

func (w *world) atCheckpoint() {
	w.must(SetSetting(w.ctx, w.user, "human_checkpoints", `["plan"]`))
	w.must(Trust(w.ctx, w.user, true))
	w.sprintRunning()
	w.must(nil, AwaitQuiet(w.ctx, w.user, time.Minute))
}

func (w *world) managingNotes() { w.must(AddDoc(w.ctx, w.user, Doc{Path: "NOTES.md"})) }

func (w *world) listed() { w.must(AddProject(w.ctx, w.user, "", w.Dir)) }

// withHistory has a finished sprint, and two rivals of which the last has a comment.
func (w *world) withHistory() {
	w.must(StartSprint(w.ctx, w.user, StartOptions{Force: true}))
	w.must(nil, FollowSprint(w.ctx, w.user, "sprint-001", func(*Status) {}))
	w.finished()
	w.commented()
}

func (w *world) review() *Review {
	work, err := ReviewTask(w.ctx, w.user, w.task, ReviewOptions{})
	require.NoError(w.t, err)
	return work
}

func (w *world) ends() Ends {
	work := w.review()
	return Ends{Base: work.Base, Tree: work.Tree}
}

// contents lists the files of the checkout and the records of the store, to see that nothing has changed.
func (w *world) contents() string {
	var all strings.Builder
	records, err := filepath.Glob(filepath.Join(w.Dir, ".git/deckent/tasks/*.json"))
	require.NoError(w.t, err)
	for _, record := range records {
		text, err := os.ReadFile(record)
		require.NoError(w.t, err)
		all.Write(text)
	}
	return all.String() + w.Git("status", "--porcelain", "--untracked-files=all") + w.Git("for-each-ref")
}
