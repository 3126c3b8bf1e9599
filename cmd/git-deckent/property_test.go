//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// taskEdits are shell commands that run in a task. $1 and $2 are paths, $3 is a
// line of text, and $REPO is the user's checkout, where only "theirs" changes.
var taskEdits = map[string]string{
	"write":          `room "$1"; echo "$3" >"$1"`,
	"append":         `if [ -f "$1" ] && [ ! -L "$1" ]; then echo "$3" >>"$1"; fi`,
	"binary":         `room "$1"; printf '\0\377%s' "$3" >"$1"`,
	"delete":         `rm -rf "$1"`,
	"rename":         `if [ -e "$1" ]; then mv "$1" moving; room "$2"; mv moving "$2"; fi`,
	"mode":           `if [ -f "$1" ] && [ ! -L "$1" ]; then chmod +x "$1"; fi`,
	"symlink":        `room "$1"; ln -s "$2" "$1"`,
	"file to folder": `room "$1"; mkdir "$1"; echo "$3" >"$1/inner"`,
	"ignored":        `echo "$3" >notes.log`,
	"stage":          `git add -A`,
	"unstage":        `git rm -rqf --cached --ignore-unmatch -- "$1"`,
	"commit":         `git add -A; git commit -q --allow-empty -m Work`,
	"commit staged":  `git commit -q --allow-empty -m Staged`,
	"move target":    `advance "$3"`,
	"rebase":         `git add -A; git commit -q --allow-empty -m Work; advance "$3"; git rebase -q main || git rebase --abort`,
	"merge":          `git add -A; git commit -q --allow-empty -m Work; advance "$3"; git merge -q --no-edit main`,
	"detach":         `git checkout -q --detach`,
}

const editHelpers = `
room() { dir=$(dirname "$1"); if [ -L "$dir" ] || [ -f "$dir" ]; then rm "$dir"; fi; rm -rf "$1"; mkdir -p "$dir"; }
advance() { echo "$1" >>"$REPO/theirs"; git -C "$REPO" commit -qam Theirs; }
`

func TestAnyWorkIsReviewedAndRestored(t *testing.T) {
	testrepo.SkipIfShort(t)
	testrepo.Seed(t, 12)
	path := testrepo.PathWithoutAgents(t.TempDir())
	names := rapid.SampledFrom([]string{"a", "b c", "dir", "dir/d", "dir/é", "new", "new/n"})
	edits := rapid.SampledFrom(slices.Sorted(maps.Keys(taskEdits)))

	rapid.Check(t, func(rt *rapid.T) {
		home := t.TempDir()
		repo := filepath.Join(home, "repo")
		testrepo.Repo{T: rt, Dir: home}.Write(".gitconfig", testrepo.GitConfig, "repo/.gitignore", "*.log\n",
			"repo/a", "1\n2\n3\n", "repo/b c", "b\n", "repo/dir/d", "d\n", "repo/theirs", "theirs\n")
		sh := shellIn(rt, home, path)
		var task struct{ ID, Path string }
		created := sh(repo, "git init -q; git add -A; git commit -qm Start; git deckent new --json")
		require.NoError(rt, json.Unmarshal([]byte(created), &task))
		for i := range rapid.IntRange(4, 14).Draw(rt, "edits") {
			sh(task.Path, editHelpers+taskEdits[edits.Draw(rt, "edit")], names.Draw(rt, "path"), names.Draw(rt, "other"), fmt.Sprint("line ", i))
		}

		var review struct{ Base string }
		require.NoError(rt, json.Unmarshal([]byte(sh(repo, `git deckent review "$1" --json`, task.ID)), &review))
		patch := sh(repo, `git deckent review "$1" --patch | tee ../patch`, task.ID)
		require.NotContains(rt, patch, "theirs", "the target's work is in the review")
		applied := sh(repo, `export GIT_INDEX_FILE="$HOME/applied"
			git read-tree "$1"; git apply --cached --allow-empty ../patch; git write-tree`, review.Base)
		onDisk := sh(task.Path, `cp -p "$(git rev-parse --git-path index)" "$HOME/copy"; export GIT_INDEX_FILE="$HOME/copy"
			git add -A; git write-tree`)
		require.Equal(rt, onDisk, applied)

		const indexAndHead = "git ls-files --stage; git rev-parse HEAD --symbolic-full-name HEAD"
		files := filesIn(rt, task.Path)
		index := sh(task.Path, indexAndHead)
		sh(repo, `git deckent clean --discard "$1"`, task.ID)
		require.NoDirExists(rt, task.Path)
		sh(repo, `git deckent restore "$1"`, task.ID)
		require.Equal(rt, files, filesIn(rt, task.Path))
		require.Equal(rt, index, sh(task.Path, indexAndHead))
		require.Equal(rt, patch, sh(repo, `git deckent review "$1" --patch`, task.ID))
	})
}

// shell runs a script that must succeed, and returns its output.
type shell func(dir, script string, args ...string) string

func shellIn(t require.TestingT, home, path string) shell {
	return func(dir, script string, args ...string) string {
		var stderr strings.Builder
		cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
		cmd.Dir = dir
		cmd.Stderr = &stderr
		cmd.Env = []string{"PATH=" + path, "HOME=" + home, "REPO=" + filepath.Join(home, "repo"), "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0"}
		out, err := cmd.Output()
		require.NoError(t, err, "%s\n%s", script, &stderr)
		return string(out)
	}
}

// filesIn describes each file and link of a checkout, without asking git.
func filesIn(t require.TestingT, top string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() || info.Name() == ".git" {
			return err
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			target, err := os.Readlink(path)
			files[path] = "link to " + target
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = fmt.Sprintf("%s %q", info.Mode()&0o100, content)
		return err
	}))
	return files
}
