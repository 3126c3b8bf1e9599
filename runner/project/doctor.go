package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/brain/auditor"
	"github.com/git-deckent/git-deckent/runner/internal/leak"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// DoctorResult is all that the doctor looked at.
type DoctorResult struct {
	// OK is true if every required check passed.
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

func resultOf(checks ...Check) *DoctorResult {
	failed := slices.ContainsFunc(checks, func(check Check) bool { return check.Required && !check.Passed })
	return &DoctorResult{OK: !failed, Checks: checks}
}

// Doctor checks what work on a project needs, and what would help. It starts no
// program but git and the sandbox's probe. Checks that need the settings are left out if those are invalid.
func Doctor(ctx context.Context, r *runner.Runner) *DoctorResult {
	checks, settings := requiredChecks(ctx, r)
	if settings != nil {
		agent, err := runner.InstalledAgent(settings, "")
		checks = append(checks, newCheck("agent", worksLocally(settings), agent, err), checkTrust(r, settings))
		if settings.Reviewer != "" {
			_, err := runner.InstalledAgent(settings, settings.Reviewer)
			checks = append(checks, newCheck("reviewer", false, settings.Reviewer, err))
		}
	}
	if settings != nil && r.Home != "" {
		checks = append(checks, checkChecks(ctx, r, settings), checkSetup(r.Home, settings), checkEnvironment(r.Home, settings))
	}
	checks = append(checks, checkTmux(), newCheck("sandbox", false, "--sandbox-mode can confine a worker", sandbox.Check()))
	// With the setting on, nothing can run without the sandbox.
	needsSandbox := settings != nil && settings.Unattended && worksLocally(settings)
	checks = append(checks, newCheck("unattended", needsSandbox, "the sandbox for --unattended holds", r.CheckSandbox()), checkWorktrees(ctx, r))
	if r.Home != "" {
		checks = append(checks, checkBrain(r)...)
	}
	return resultOf(checks...)
}

// Fix repairs what can be repaired without losing anything, and then runs [Doctor].
// A first check, named "fix", says what it did and what it could not do.
func Fix(ctx context.Context, r *runner.Runner) *DoctorResult {
	done, err := r.Mend(ctx)
	if _, linkErr := os.Readlink(filepath.Join(r.Home, ".tasks")); linkErr == nil && len(done) > 0 {
		err = errors.Join(err, auditor.Link(r.Repo, r.Store, r.Home))
	}
	fix := newCheck("fix", true, "there is nothing to fix", err)
	if err != nil {
		done = append(done, fix.Message)
	}
	fix.Message = cmp.Or(strings.Join(done, "\n"), fix.Message)
	return resultOf(append([]Check{fix}, Doctor(ctx, r).Checks...)...)
}

// DoctorUnopened stands in for [Doctor] where [runner.Open] failed with err.
func DoctorUnopened(ctx context.Context, err error) *DoctorResult {
	return resultOf(checkGit(ctx), newCheck("repository", true, "", err))
}

func checkTrust(r *runner.Runner, settings *config.Config) Check {
	trust, err := settings.Trust(r.Home, r.Repo.CommonDir)
	message := "the project's commands are accepted"
	if err == nil {
		err = trust.Require()
		if len(trust.Items) == 0 {
			message = "the project has no command to accept"
		}
	}
	return newCheck("trust", false, message, err)
}

func checkChecks(ctx context.Context, r *runner.Runner, settings *config.Config) Check {
	var names []string
	for _, check := range settings.Checks {
		names = append(names, check.Name)
	}
	if len(names) > 0 {
		return newCheck("checks", false, strings.Join(names, ", "), nil)
	}
	example := config.Check{Name: "test", Command: "COMMAND"}
	if analysis, err := analyzer.Analyze(ctx, r.Repo, r.Home); err == nil && len(analysis.Checks) > 0 {
		example = analysis.Checks[len(analysis.Checks)-1]
	}
	return newCheck("checks", false, "", state.Refuse("there are none, so verdicts are unverified").
		WithHint(`add one with 'git deckent init --check "%s=%s"'`, example.Name, example.Command))
}

func checkSetup(home string, settings *config.Config) Check {
	if len(settings.Worktree.Setup) > 0 {
		return newCheck("setup", false, strings.Join(settings.Worktree.Setup, "; "), nil)
	}
	var err error
	if lockfile, command := worktree.SuggestSetup(home); lockfile != "" {
		err = state.Refuse("there is a %s, and nothing installs it in a new worktree", lockfile).
			WithHint(`add a command with 'git deckent init --setup "%s"'`, command)
	}
	return newCheck("setup", false, "no lockfile calls for a set-up command", err)
}

func checkEnvironment(home string, settings *config.Config) Check {
	var err error
	if leaks := leak.Find(home, settings.Checks); len(leaks) > 0 {
		err = state.Refuse("%v", strings.Join(leaks, "\n")).
			WithHint("deactivate or unset it, and let worktree.setup install the project in each checkout")
	}
	return newCheck("environment", false, "nothing leads the checks into your own checkout", err)
}

func checkTmux() Check {
	var err error
	path := proc.LookPath("tmux")
	if path == "" {
		err = state.Refuse("not installed; only attach and watch need it").WithHint("install it, as with 'apt install tmux' or 'brew install tmux'")
	}
	return newCheck("tmux", false, path, err)
}

func checkWorktrees(ctx context.Context, r *runner.Runner) Check {
	if tasks, _ := r.Store.AllTasks(); slices.ContainsFunc(tasks, r.Moved) {
		return newCheck("worktrees", false, "", state.Refuse("the repository has moved since some tasks were made").
			WithHint("bring their records up to date with 'git deckent doctor --fix'"))
	}
	views, err := r.List(ctx, false)
	var problems, ids []string
	for _, view := range views {
		problem := view.Broken
		if view.State == state.CleanupFailed {
			problem = "its clean or restore did not finish"
		}
		if problem != "" {
			problems = append(problems, fmt.Sprintf("%s: %s", view.ID, problem))
			ids = append(ids, string(view.ID))
		}
	}
	if len(problems) > 0 {
		err = state.Refuse("%s", strings.Join(problems, "\n")).
			WithHint("try 'git deckent doctor --fix', or see what can be cleaned with 'git deckent clean --dry-run %s'", strings.Join(ids, " "))
	}
	return newCheck("worktrees", false, "none is broken", err)
}
