//go:build linux

package speed

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// tool is how a program makes and removes the worktree ../plain on the branch plain.
type tool struct{ program, add, remove string }

var plainGit = tool{"git", "git worktree add -q -b plain ../plain", "git worktree remove ../plain; git branch -D plain"}

var otherTools = []tool{
	{"gwq", "gwq add -b plain ../plain", "gwq remove -b --force-delete-branch plain"},
	{"git-wt", "git wt --basedir .. plain", "git wt --basedir .. -D plain"},
}

func (t tool) adding(p *project) side {
	return side{in: p, script: t.add, check: func(string) {
		p.wantCheckout("../plain", "main")
		p.sh(plainGit.remove)
	}}
}

func (t tool) removing(p *project) side {
	return side{in: p, script: t.remove, prepare: func() {
		p.sh(t.add + "; cd ../plain; edit 5 0; git commit -qam Work")
		p.refreshIndexes("../plain")
	}, check: func(string) {
		require.NoDirExists(p.b, filepath.Join(p.home, "plain"))
		require.Empty(p.b, p.sh("git branch --list plain"))
	}}
}

func newTask(p *project) side {
	return side{in: p, script: "git deckent new", check: func(path string) {
		p.wantCheckout(path, "main")
		p.sh(`git deckent clean "$(basename "$1")"; git deckent clean --purge`, path)
	}}
}

// newFromSpare has the task before it leave a spare that is 100 files away.
func newFromSpare(p *project) side {
	p.sh("git switch -qc other; edit 100 0; git commit -qam Other; git switch -q main; git deckent warm 1")
	return side{in: p, script: "git deckent new", prepare: func() {
		require.Equal(p.b, "1", p.sh(`git deckent clean "$(basename "$(git deckent new --base other)")" >/dev/null; spares`))
	}, check: func(path string) {
		require.Equal(p.b, "0", p.sh("spares"))
		p.wantCheckout(path, "main")
		p.sh(`git deckent clean "$(basename "$1")"`, path)
	}}
}

// cleaning removes a task with one commit, with room for that many spares.
func cleaning(p *project, pool string) side {
	p.sh(`git deckent config set worktree.pool "$1"`, pool)
	return side{in: p, script: `read -r id <../id; git deckent clean "$id"`, prepare: func() {
		p.sh(`cd "$(git deckent new)"; edit 5 0; git commit -qam Work; basename "$PWD" >~/id; git rev-parse HEAD >~/commit`)
		p.refreshIndexes("$(tasks)")
	}, check: func(string) {
		require.Empty(p.b, p.sh("ls .agentdeck/worktrees; ls .git/deckent/waste 2>/dev/null || true; git branch --list 'agentdeck/*'"))
		require.Equal(p.b, pool, p.sh("spares"))
		require.NotEmpty(p.b, p.sh(`git for-each-ref --points-at "$(cat ../commit)" refs/deckent`))
	}}
}

func BenchmarkNew(b *testing.B) {
	p := newProject(b, "", 1)
	compare(b, *pairs, newTask(p), plainGit.adding(p))
}

func BenchmarkNewFromSpare(b *testing.B) {
	p := newProject(b, "", 1)
	compare(b, *pairs, newFromSpare(p), plainGit.adding(p))
}

func BenchmarkClean(b *testing.B) {
	p := newProject(b, "", 1)
	compare(b, *pairs, cleaning(p, "0"), plainGit.removing(p))
}

func BenchmarkCleanToSpare(b *testing.B) {
	p := newProject(b, "", 1)
	compare(b, *pairs, cleaning(p, "1"), plainGit.removing(p))
}

func BenchmarkOtherTools(b *testing.B) {
	for _, other := range otherTools {
		if !installed(other.program) {
			continue
		}
		b.Run(other.program+"/add", func(b *testing.B) {
			p := newProject(b, "", 1)
			compare(b, *pairs, other.adding(p), plainGit.adding(p))
		})
		b.Run(other.program+"/remove", func(b *testing.B) {
			p := newProject(b, "", 1)
			compare(b, *pairs, other.removing(p), plainGit.removing(p))
		})
	}
}
