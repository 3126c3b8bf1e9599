//go:build unix

package parcel

import (
	"os/exec"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// workerSteps are what a worker does to the path $1, with the new text $2. Any may fail, as for a real one.
var workerSteps = []string{
	`mkdir -p "$(dirname "$1")"; echo $2 >>"$1"`,
	`rm -rf "$1"; mkdir -p "$(dirname "$1")"; echo $2 >"$1"; git add -f "$1"`,
	`rm -rf "$1"; mkdir -p "$1"; echo $2 >"$1/inner"`,
	`rm -rf "$1"; ln -s nowhere-$2 "$1"`,
	`rm -rf "$1"`,
	`[ -f "$1" ] && chmod +x "$1"`,
	`mv "$1" moved-$2`,
	`git rm -rqf --cached "$1"`,
	`git add -A`,
	`git add -A; git commit -qm $2`,
	`git commit -qa --amend -m $2`,
	`git reset -q --soft HEAD~`,
	`git reset -q --hard`,
	`git stash -qu`,
	`git stash pop`,
	`git switch -q --detach`,
	`git switch -q task`,
	`git add -A; git commit -qm all; git switch -qc side-$2; echo $2 >c; git add c; git commit -qm side; git switch -q task; echo own $2 >c; git add c; git commit -qm own; git merge side-$2`,
	`git reflog expire --expire=now HEAD; git gc -q --prune=now`,
}

// Whatever a worker does, and whenever its work is collected or sent on, plain git sees the same on both sides.
func TestAnyWorkArrivesAsItIs(t *testing.T) {
	testrepo.Seed(t, 2)
	steps := rapid.SampledFrom(workerSteps)
	paths := rapid.SampledFrom([]string{"a", "b", "dir", "dir/d", "./-dash *", "é\n\"", "forced.log"})
	rapid.Check(t, func(draw *rapid.T) {
		main := testrepo.Repo{T: draw, Dir: t.TempDir()}
		main.Git("init", "-q")
		main.Commit("base", "a", "a\n", "b", "b\n", "dir/d", "d\n", ".gitignore", "*.log\n")
		p := tripFrom(t, main)
		p.send()
		for round := range 3 {
			for i := range 5 {
				step := exec.Command("sh", "-c", steps.Draw(draw, "step"), "sh", paths.Draw(draw, "path"), strconv.Itoa(10*round+i))
				step.Dir = p.there.Dir
				_ = step.Run()
			}
			last := rapid.IntRange(0, 3).Draw(draw, "last") == 3
			received, err := p.receive(p.pack(), ReceiveOptions{Last: last})
			require.NoError(draw, err)
			assert.Empty(draw, received.Warnings)
			assert.Empty(draw, received.Unsaved)
			p.assertSame()
			assert.Equal(draw, p.there.Git("diff", "--binary", "HEAD"), p.here.Git("diff", "--binary", "HEAD"))
			if last {
				p.send()
				p.assertSame()
			}
		}
		main.Git("fsck", "--strict")
	})
}
