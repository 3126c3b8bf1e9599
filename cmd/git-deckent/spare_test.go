//go:build linux

package main

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// dirt holds shell commands that leave in a checkout what "git reset --hard" and
// "git clean" may not take out. $1 is a tracked file, and $REPO the user's checkout.
var dirt = map[string]string{
	"edit":                 `echo edit >>"$1"`,
	"commit":               `echo work >>"$1"; git commit -qam Work --allow-empty`,
	"same size and time":   `touch -r "$1" ~/time; tr a-z b-za <"$1" >~/text; cat ~/text >"$1"; touch -r ~/time "$1"`,
	"skip worktree":        `git update-index --skip-worktree "$1"; echo hidden >>"$1"`,
	"assume unchanged":     `git update-index --assume-unchanged "$1"; echo hidden >>"$1"`,
	"nested repository":    `git init -q "$(dirname "$1")"`,
	"FIFO":                 `[ -p "$1.pipe" ] || mkfifo "$1.pipe"`,
	"file permissions":     `chmod 600 "$1"`,
	"folder permissions":   `chmod 700 "$(dirname "$1")"`,
	"hard link":            `ln -f "$1" ~/link`,
	"ignored and empty":    `echo log >"$1.log"; mkdir -p "$1.d/empty"`,
	"own attributes":       `echo '* eol=crlf' >.gitattributes; rm "$1"; git checkout-index --ignore-skip-worktree-bits -u "$1"; rm .gitattributes`,
	"attributes on target": `cd "$REPO"; echo '*.txt eol=crlf' >>dir/.gitattributes; git add dir/.gitattributes; git commit -qm Attributes`,
	"shared attributes":    `echo '* eol=crlf' >"$REPO/.git/info/attributes"`,
	"line endings":         `git config core.autocrlf true`,
	"filter":               `git config filter.upper.smudge 'tr a-z A-Z'; git config filter.upper.clean 'tr A-Z a-z'; echo 'c.txt filter=upper' >"$REPO/.git/info/attributes"`,
	"bisect":               `git bisect start --no-checkout`,
	"private ref":          `git update-ref refs/worktree/mine HEAD`,
	"split index":          `git update-index --split-index`,
	"target moves":         `cd "$REPO"; echo theirs >>"$1"; git commit -qm Theirs "$1"`,
	"target's mode":        `cd "$REPO"; chmod +x "$1"; git commit -qm Mode --allow-empty "$1"`,
}

// describeFully prints a checkout's files, modes, links, index and git state.
const describeFully = `
find . -path ./.git -prune -o -printf '%p %y %m %n %l\n' | sort
find . -path ./.git -prune -o -type f -exec cksum {} + | sort
git ls-files -v --stage; git rev-parse HEAD; git status --porcelain --ignored
git for-each-ref refs/worktree refs/bisect
ls "$(git rev-parse --git-dir)" | grep -v -e '^deckent-' -e '^ORIG_HEAD$'`

func TestRecycledCheckoutEqualsAFreshOne(t *testing.T) {
	testrepo.SkipIfShort(t)
	testrepo.Seed(t, 5)
	path := testrepo.PathWithoutAgents(t.TempDir())
	files := []string{"dir/a.txt", "dir/sub/b.txt", "other/c.txt"}
	ways := slices.Sorted(maps.Keys(dirt))

	// recycle dirties a task, cleans it, and reports whether the next one reused its files.
	recycle := func(rt require.TestingT, scripts ...string) bool {
		home := t.TempDir()
		repo := filepath.Join(home, "repo")
		testrepo.Repo{T: rt, Dir: home}.Write(".gitconfig", testrepo.GitConfig, "repo/.gitignore", "*.log\n", "repo/a/still", "still\n",
			"repo/"+files[0], "a\n", "repo/"+files[1], "b\n", "repo/"+files[2], "c\n")
		sh := func(dir, script string) string {
			cmd := exec.Command("sh", "-ec", script)
			cmd.Dir = dir
			cmd.Env = []string{"PATH=" + path, "HOME=" + home, "REPO=" + repo, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0"}
			out, err := cmd.CombinedOutput()
			require.NoError(rt, err, "%s\n%s", script, out)
			return strings.TrimSpace(string(out))
		}
		// A file as new as the index is never reused. The large one lets the clock tick in between.
		first := sh(repo, `seq 500000 >large; git init -q; git add -A; git commit -qm Start; git deckent new 2>/dev/null`)
		const written = "stat -c '%i %z' a/still"
		before := sh(first, written)
		for _, script := range scripts {
			sh(first, script)
		}
		second := sh(repo, `git deckent clean --discard 000-001 >/dev/null; git deckent new 2>/dev/null`)
		sh(repo, `git worktree add -q --detach ../fresh main`)
		require.Equal(rt, sh(filepath.Join(home, "fresh"), describeFully), sh(second, describeFully), scripts)
		return sh(second, written) == before
	}
	on := func(file, way string) string { return fmt.Sprintf("set -- %s; %s", file, dirt[way]) }

	reused := 0
	for i, way := range ways {
		if recycle(t, on(files[i%len(files)], way)) {
			reused++
		}
	}
	require.Positive(t, reused, "no spare was used, so nothing was shown")
	rapid.Check(t, func(rt *rapid.T) {
		var scripts []string
		for _, way := range rapid.SliceOfNDistinct(rapid.SampledFrom(ways), 2, 6, rapid.ID).Draw(rt, "ways") {
			scripts = append(scripts, on(rapid.SampledFrom(files).Draw(rt, "file"), way))
		}
		recycle(rt, scripts...)
	})
}
