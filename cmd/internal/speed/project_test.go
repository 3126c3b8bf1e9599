//go:build linux

package speed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// shared holds the built programs and the repository that every project is cloned from.
var shared string

func TestMain(m *testing.M) {
	status := m.Run()
	_ = os.RemoveAll(shared)
	os.Exit(status)
}

var setUp = sync.OnceValue(func() (err error) {
	// Processes that detach become our children, so that we can wait for them.
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return err
	}
	shared, err = os.MkdirTemp("", "deckent-speed-")
	if err != nil {
		return err
	}
	out, err := exec.Command("sh", "-ec", `
		export CGO_ENABLED=0
		go build -o "$1/bin/" ../../git-deckent
		cd "$1"
		printf 'package main\nimport "fmt"\nfunc main() { fmt.Println("hello") }\n' >hello.go
		go build -o bin/hello hello.go
		cp -R "$(go env GOROOT)/." go
		chmod -R u+w go
		printf %s "$2" >.gitconfig
		export HOME="$1" XDG_CONFIG_HOME="$1" GIT_CONFIG_NOSYSTEM=1
		cd go
		rm -rf .git
		git init -q
		git add -A --force
		git commit -qm Go
		git repack -adq`, "sh", shared, testrepo.GitConfig).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

// project is a repository with a home folder of its own.
type project struct {
	b               *testing.B
	home, dir, path string
}

// newProject makes a repository of the Go distribution, or of that many copies
// of one of its folders.
func newProject(b *testing.B, folder string, copies int) *project {
	require.NoError(b, setUp())
	home := b.TempDir()
	p := &project{b: b, home: home, dir: home, path: filepath.Join(shared, "bin") + ":" + testrepo.PathWithoutAgents(filepath.Join(home, "bin"))}
	p.sh(`cp "$1/.gitconfig" .; git clone -q --no-checkout "$1/go" repo`, shared)
	p.dir = filepath.Join(home, "repo")
	p.sh(`git remote remove origin
		git read-tree "HEAD:$1"
		for copy in $(seq 2 "$2"); do git read-tree --prefix="copy$copy/" "HEAD:$1"; done
		git reset -q --hard "$(git commit-tree -m Start "$(git write-tree)")"
		git ls-files '*.go' | grep -v -e testdata -e '^copy' -e '"' >../sources`, folder, fmt.Sprint(copies))
	p.refreshIndexes(".")
	b.Cleanup(func() { reap(b) })
	return p
}

// helpers are shell functions. "edit N SEED" adds a line to N files, which are spread
// over the tree and differ with the seed.
const helpers = `
edit() {
	step=$(($(wc -l <"$HOME/sources") / $1))
	awk -v step="$step" -v seed="$2" 'NR % step == seed % step' "$HOME/sources" | head -n "$1" |
		{ stamp=$(date +%s%N); while read -r file; do echo "// $stamp" >>"$file"; done; }
}
tasks() { ls -d "$PWD"/.agentdeck/worktrees/task-*; }
spares() { ls .git/deckent/spares 2>/dev/null | wc -l; }
`

func (p *project) command(script string, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{"-ec", helpers + script, "sh"}, args...)...)
	cmd.Dir = p.dir
	cmd.Env = []string{"PATH=" + p.path, "HOME=" + p.home, "GIT_CONFIG_NOSYSTEM=1", "DECKENT_TRUST=1"}
	return cmd
}

func (p *project) sh(script string, args ...string) string {
	var stderr strings.Builder
	cmd := p.command(script, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(p.b, err, "%s\n%s", script, &stderr)
	return strings.TrimSpace(string(out))
}

// refreshIndexes gives plain git its best case: until the index of a new checkout has
// been refreshed a second later, git reads its files again and again.
func (p *project) refreshIndexes(dirs string) {
	time.Sleep(1100 * time.Millisecond)
	p.sh(`for dir in ` + dirs + `; do git -C "$dir" status --porcelain; done`)
}

// addTasks makes tasks that have each edited that many files of their own.
func (p *project) addTasks(count, files int) {
	p.sh(`for n in $(seq "$1"); do (cd "$(git deckent new "Task $n")"; edit "$2" "$n"); done`, fmt.Sprint(count), fmt.Sprint(files))
	p.refreshIndexes("$(tasks)")
}

// wantCheckout checks that dir is an untouched checkout of the revision.
func (p *project) wantCheckout(dir, revision string) {
	require.Equal(p.b, p.sh(`git rev-parse "$1"`, revision), p.sh(`git -C "$1" rev-parse HEAD`, dir))
	require.Empty(p.b, p.sh(`git -C "$1" status --porcelain --ignored`, dir))
}
