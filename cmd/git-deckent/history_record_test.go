//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// history is one case: a repository, and the test's own record of what happened in it.
type history struct {
	playground
	random  *rand.Rand
	total   *tally
	oracle  *gitOracle
	tasks   []*taskRecord
	edits   []string // every edit so far, for someone to make again
	journal []string // shell lines that replay the case
}

// taskRecord is what the test knows of a task. It asks git-deckent only for the names.
type taskRecord struct {
	ID     string
	Path   string
	Branch string

	dir      string     // Path, from the user's checkout
	base     string     // the commit from which the review runs
	baseTree string     // that commit's tree
	forms    []taskForm // since the base, oldest first
	edits    []string
	// shared holds what its landings found on main already: each added or removed line, or name, with its sign.
	shared []string
}

// taskForm is a task's work at one moment: a commit, or a snapshot that land saw.
type taskForm struct {
	tree     string
	commit   string // empty for a snapshot
	landedAs string // for a snapshot that landed, the commit that main got
}

func newHistory(t *testing.T, path string, seed uint64, total *tally) *history {
	h := &history{playground: newPlayground(t, path), random: rand.New(rand.NewPCG(seed, 0)), total: total}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("to run this case alone, add -history.seed %d -history.cases 1; to replay it, run in an empty folder:\n%s%s",
				seed, editFunctions, strings.Join(h.journal, "\n"))
		}
	})
	h.do("git init -q -b main --template=; fresh a; fresh b; fresh picture; commit Start")
	h.oracle = newGitOracle(h.playground)
	base, baseTree := h.tip(h.repo)
	for range 3 {
		task := &taskRecord{base: base, baseTree: baseTree}
		require.NoError(t, json.Unmarshal([]byte(h.do("git deckent new --json")), task))
		dir, err := filepath.Rel(h.repo, task.Path)
		require.NoError(t, err)
		task.dir = dir
		h.tasks = append(h.tasks, task)
	}
	return h
}

// do runs a shell line in the user's checkout, notes it, and returns its output.
func (h *history) do(format string, args ...any) string {
	line := fmt.Sprintf(format, args...)
	h.journal = append(h.journal, line)
	got := h.try(h.repo, "sh", "-ec", editFunctions+line)
	require.True(h.t, got.ok, "%s\n%s", line, got.stderr)
	return got.stdout
}

// tip returns the commit that a checkout is on, and its tree.
func (h *history) tip(dir string) (commit, tree string) {
	commit, tree, _ = strings.Cut(h.gitIn(dir, "rev-parse", "HEAD", "HEAD^{tree}"), "\n")
	return commit, tree
}

// noteCommit records the commit that the task has just made.
func (h *history) noteCommit(task *taskRecord) {
	commit, tree := h.tip(task.Path)
	task.forms = append(task.forms, taskForm{tree: tree, commit: commit})
}

// noteSnapshot records the task's files as they are now.
func (h *history) noteSnapshot(task *taskRecord) {
	task.forms = append(task.forms, taskForm{tree: h.oracle.snapshot(task.Path)})
}

// snapshot is the task's newest form.
func (task *taskRecord) snapshot() *taskForm { return &task.forms[len(task.forms)-1] }

// commitCount counts the task's own commits since its base.
func (task *taskRecord) commitCount() (count int) {
	for _, form := range task.forms {
		if form.commit != "" {
			count++
		}
	}
	return count
}

// lastLanding returns the tree from which the task's next landing starts, and
// the forms that came after it. That is the newest form that main's history
// holds, as a commit or as a landing, or else the review's base.
func (h *history) lastLanding(task *taskRecord) (start string, later []taskForm) {
	onMain := strings.Fields(h.git("rev-list", "main"))
	for i, form := range slices.Backward(task.forms) {
		if slices.Contains(onMain, form.commit) || slices.Contains(onMain, form.landedAs) {
			return form.tree, task.forms[i+1:]
		}
	}
	return task.baseTree, task.forms
}

// filesOf returns the content of each file in a checkout. A history makes no folders.
func (h *history) filesOf(dir string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(dir, "[a-z]*"))
	require.NoError(h.t, err)
	files := map[string]string{}
	for _, path := range paths {
		name := filepath.Base(path)
		files[name] = testrepo.Repo{T: h.t, Dir: dir}.Read(name)
	}
	return files
}
