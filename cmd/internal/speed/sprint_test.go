//go:build linux

package speed

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// sleeper configures a worker that takes one second.
const sleeper = `agent = "sleeper"
[agents.sleeper]
protocol = "command"
command = ["sh", "-c", "sleep 1; echo done >result-$DECKENT_TASK_ID"]
`

func BenchmarkSprint(b *testing.B) {
	p := newProject(b, "", 1)
	p.sh(`printf '## Task %d: Add a file\n' $(seq 16) >DIRECTIVES.md; printf %s "$1" >deckent.toml`, sleeper)
	ours := side{in: p, script: "git deckent start --again --json", check: func(output string) {
		counting(p, `"verdict": "DONE"`, 2*16)(output) // each task, and its run
		p.sh(`git deckent clean --discard $(ls .agentdeck/worktrees); git deckent clean --purge`)
	}}
	// Git's own races make a few of these fail, so each is tried again.
	plain := side{
		in: p, script: `seq 16 | xargs -P8 -I{} sh -c '
		for try in 1 2 3; do git worktree add -q -B plain{} ../plain{} && break; done; cd ../plain{} && sleep 1 && echo done >result'`,
		check: func(string) {
			require.Equal(b, "16", p.sh("cat ../plain*/result | wc -l"))
			p.sh("ls -d ../plain* | xargs -P4 -n1 rm -rf; git worktree prune")
		},
	}
	compare(b, (*pairs+1)/2, ours, plain)
}
