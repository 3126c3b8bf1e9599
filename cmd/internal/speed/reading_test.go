//go:build linux

package speed

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

// counting checks that the output has the text that many times.
func counting(p *project, text string, count int) func(string) {
	return func(output string) {
		require.Equal(p.b, count, strings.Count(output, text), "%q in:\n%.2000s", text, output)
	}
}

func listing(p *project, tasks int) side {
	p.addTasks(tasks, 5)
	return side{in: p, script: "git deckent list", check: counting(p, "5 files", tasks), prepare: func() {
		p.sh(`n=0; for dir in $(tasks); do n=$((n + 1)); (cd "$dir"; edit 5 "$n"); done`)
	}}
}

func BenchmarkList(b *testing.B) {
	p := newProject(b, "", 1)
	ours := listing(p, 8)
	plain := ours
	plain.script = `for dir in .agentdeck/worktrees/task-*; do git -C "$dir" status --porcelain; git -C "$dir" diff --shortstat main; done`
	compare(b, *pairs, ours, plain)
}

// reviewing shows a task that has changed 70 files, half of them in a commit.
func reviewing(p *project) side {
	p.sh(`cd "$(git deckent new)"; edit 35 0; git commit -qam Work; edit 35 1`)
	p.refreshIndexes("$(tasks)")
	return side{
		in: p, script: "git deckent review 000-001", check: counting(p, "\ndiff --git ", 70),
		prepare: func() { p.sh(`cd "$(tasks)"; edit 35 1`) },
	}
}

func BenchmarkReview(b *testing.B) {
	p := newProject(b, "", 1)
	ours := reviewing(p)
	plain := ours
	plain.script = "cd .agentdeck/worktrees/task-000-001; git status; git log main..; git diff --stat -p main"
	compare(b, *pairs, ours, plain)
}

// predicting looks for conflicts among tasks of which the first two have one.
func predicting(p *project, tasks int) side {
	p.addTasks(tasks, 5)
	p.sh(`for n in 1 2; do echo "$n" >".agentdeck/worktrees/task-000-00$n/contested"; done; git deckent conflicts`)
	return side{in: p, script: "git deckent conflicts --json", check: counting(p, "contested", 1)}
}

func BenchmarkConflicts(b *testing.B) {
	p := newProject(b, "", 1)
	ours := predicting(p, 30)
	plain := ours
	plain.script = `seen=
		for dir in .agentdeck/worktrees/task-*; do
			cp -p ".git/worktrees/${dir##*/}/index" ~/index
			tree=$(cd "$dir"; export GIT_INDEX_FILE=~/index; git add -A; git write-tree)
			commit=$(git commit-tree -m Snapshot -p main "$tree")
			for other in $seen; do git merge-tree --write-tree --name-only --no-messages "$other" "$commit" || true; done
			seen="$seen $commit"
		done`
	compare(b, *pairs, ours, plain)
}

// withHistory makes a small project with a finished sprint, and that many cleaned tasks.
func withHistory(b *testing.B, cleaned int) *project {
	p := newProject(b, "src/fmt", 1)
	p.sh(`printf '## Task %d: Add a file\n' 1 2 3 >DIRECTIVES.md; printf %s "$1" >deckent.toml; git deckent start`, sleeper)
	if cleaned == 0 {
		return p
	}
	p.sh("git deckent run -- touch one; git deckent clean --discard 000-001")
	store, err := state.OpenStore(p.dir + "/.git")
	require.NoError(b, err)
	task, err := store.Task("000-001")
	require.NoError(b, err)
	for n := 2; n <= cleaned; n++ {
		task.ID = state.TaskID(fmt.Sprintf("000-%03d", n))
		require.NoError(b, store.CreateTask(task))
	}
	p.sh(`git for-each-ref --format='create %(refname) %(objectname)' refs/deckent | grep 000-001 >../refs
		seq -f 000-%03g 2 "$1" | awk 'NR == FNR { refs[NR] = $0; next } { for (i in refs) { ref = refs[i]; sub(/000-001/, $0, ref); print ref } }' ../refs - |
		git update-ref --stdin`, fmt.Sprint(cleaned))
	require.Equal(b, fmt.Sprint(cleaned), p.sh("git deckent list --all | grep -c ' cleaned$'"))
	return p
}

func BenchmarkLongHistory(b *testing.B) {
	for _, command := range []string{"list", "status"} {
		b.Run(command, func(b *testing.B) {
			in := func(p *project) side {
				return side{in: p, script: "git deckent " + command, check: counting(p, "Add a file", 3)}
			}
			compare(b, 3**pairs, in(withHistory(b, 5000)), in(withHistory(b, 0)))
		})
	}
}

func BenchmarkVersion(b *testing.B) {
	p := newProject(b, "src/fmt", 1)
	ours, hello := alternate(b, 11**pairs,
		side{in: p, script: "git-deckent version", check: counting(p, "git-deckent", 1)},
		side{in: p, script: "hello", check: counting(p, "hello", 1)})
	b.ReportMetric(median(ours, wallMs)-median(hello, wallMs), "ms-more")
}
