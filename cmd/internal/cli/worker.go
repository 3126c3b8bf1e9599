package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/runner/worker"
	"github.com/git-deckent/git-deckent/state"
)

func workerCommands() []command {
	task := func() cli.Flag { return stringFlag("task", "act for the task `ID`, outside its run and worktree") }
	return []command{{
		name: "worker", group: groupAgents,
		summary: "let a worker claim a task, lock files and report",
		details: "These are for a worker to call, also from a sandbox. None of them is required.",
		example: "worker lock src/cart.go",
		subcommands: []command{
			{
				name: "claim", args: "ID", least: 1, most: 1, run: runClaim,
				summary: "take a TODO task that has no worker", example: "worker claim 006-001 --worker nightly",
				flags: []cli.Flag{stringFlag("worker", "the worker's `NAME` (default: w-ID)")},
			},
			{
				name: "heartbeat", run: asWorker(runHeartbeat),
				summary: "say what the worker is doing", example: `worker heartbeat --status testing --action "running the suite"`,
				flags: []cli.Flag{
					task(), stringFlag("status", "a `STATUS` such as planning, coding, testing or documenting"),
					stringFlag("action", "what is being done, as `TEXT`"), stringFlag("file", "the `FILE` in hand"),
					&cli.IntFlag{Name: "files-changed", Usage: "the `NUMBER` of files changed so far", DefaultText: "as before"},
				},
			},
			{
				name: "plan", run: asWorker(runWorkerPlan),
				summary: "record how the worker means to do the task", example: `worker plan --modify src/cart.go --step "Round the total"`,
				flags: []cli.Flag{
					task(), listFlag("create", "the `FILES` to create"), listFlag("modify", "the `FILES` to change"),
					&cli.StringSliceFlag{Name: "step", Usage: "one step, as `TEXT`; repeat it for more"},
					stringFlag("tests", "how the work will be tested, as `TEXT`"), stringFlag("docs", "what will be documented, as `TEXT`"),
					&cli.IntFlag{Name: "minutes", Usage: "the `NUMBER` of minutes that it may take", DefaultText: "none"},
				},
			},
			{
				name: "lock", args: "FILE...", least: 1, most: many, run: asWorker(runLock),
				summary: "lock all of the files, or none", example: "worker lock --wait src/cart.go",
				flags: []cli.Flag{task(), boolFlag("wait", "wait up to 30 seconds for another task to let go")},
			},
			{
				name: "unlock", args: "[FILE...]", most: many, run: asWorker(runUnlock),
				summary: "release the task's locks on the files, or all of them", example: "worker unlock",
				flags: []cli.Flag{task()},
			},
			{
				name: "result", run: asWorker(runWorkerResult),
				summary: "give the worker's own assessment, which can only lower a verdict",
				example: `worker result --assessment no-go --notes "The API is gone"`,
				flags: []cli.Flag{
					task(), &cli.StringFlag{Name: "assessment", Value: "done", Usage: "`VERDICT` is done, go-with-tech-debt or no-go"},
					stringFlag("notes", "what a reviewer should know, as `TEXT`"),
				},
			},
		},
	}}
}

func asWorker(run func(*session, *worker.Worker) error) func(*session) error {
	return func(s *session) error {
		r, err := s.open()
		if err != nil {
			return err
		}
		w, err := worker.Find(r.Store, s.flags.String("task"), r.Within)
		if err != nil {
			return err
		}
		return run(s, w)
	}
}

func runClaim(s *session) error {
	r, task, err := s.task()
	if err != nil {
		return err
	}
	task, err = worker.Claim(r.Store, task.ID, s.flags.String("worker"))
	if err != nil {
		return err
	}
	return s.result(task, func() { s.say("task %s is claimed by %s", task.ID, task.AssignedWorker) })
}

func runHeartbeat(s *session, w *worker.Worker) error {
	beat, err := w.Heartbeat(s.ctx, state.Heartbeat{
		Status: state.AgentStatus(s.flags.String("status")), CurrentAction: s.flags.String("action"),
		CurrentFile: s.flags.String("file"), FilesChangedCount: s.flags.Int("files-changed"),
	})
	if err != nil {
		return err
	}
	return s.result(beat, func() { s.say("task %s is %s", w.Task, beat.Status) })
}

func runWorkerPlan(s *session, w *worker.Worker) error {
	plan, err := w.Plan(s.ctx, state.TaskPlan{
		FilesToCreate: s.list("create"), FilesToModify: s.list("modify"), ExecutionSteps: s.flags.StringSlice("step"),
		TestStrategy: s.flags.String("tests"), DocumentationPlan: s.flags.String("docs"), EstimatedDurationMin: s.flags.Int("minutes"),
	})
	if err != nil {
		return err
	}
	return s.result(plan, func() { s.say("recorded the plan for task %s", w.Task) })
}

func runLock(s *session, w *worker.Worker) error {
	files := s.filesFromTop()
	locks, err := w.Lock(s.ctx, 0, files...)
	if locked, ok := errors.AsType[*state.LockError](err); ok && s.on("wait") {
		s.progress("waiting for task %s to unlock %s", locked.Holder.TaskID, locked.Holder.FilePath)
		locks, err = w.Lock(s.ctx, worker.LockTimeout, files...)
	}
	if err != nil {
		return err
	}
	return s.result(locks, func() {
		for _, lock := range locks {
			s.say("locked %s", lock.FilePath)
		}
	})
}

func runUnlock(s *session, w *worker.Worker) (err error) {
	var done struct {
		Released int `json:"released"`
	}
	if len(s.args) == 0 {
		done.Released, err = w.UnlockAll(s.ctx)
	} else {
		done.Released, err = w.Unlock(s.ctx, s.filesFromTop()...)
	}
	if err != nil {
		return err
	}
	return s.result(done, func() { s.say("released %d lock(s)", done.Released) })
}

func runWorkerResult(s *session, w *worker.Worker) error {
	report, err := w.Result(s.ctx, state.Report{SelfAssessment: state.Verdict(s.flags.String("assessment")), Notes: s.flags.String("notes")})
	if err != nil {
		return err
	}
	return s.result(report, func() { s.say("reported %s for task %s", report.SelfAssessment, w.Task) })
}

// filesFromTop reads the arguments as git does, from the current folder, and
// returns their paths from the top of the checkout.
func (s *session) filesFromTop() []string {
	checkout := s.runner.Repo.Current
	here, err := os.Getwd()
	if err != nil || checkout == nil {
		return s.args
	}
	resolved, _ := filepath.EvalSymlinks(here)
	files := slices.Clone(s.args)
	for i, file := range files {
		// $PWD may reach the checkout by way of a link.
		file = strings.TrimPrefix(file, here+string(filepath.Separator))
		if !filepath.IsAbs(file) {
			file = filepath.Join(resolved, file)
		}
		if file, err := filepath.Rel(checkout.Dir, file); err == nil {
			files[i] = file
		}
	}
	return files
}
