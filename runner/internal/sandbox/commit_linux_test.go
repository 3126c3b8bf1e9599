package sandbox

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommitPathsAllowACommitAndNoMore(t *testing.T) {
	needLandlock(t)
	root := t.TempDir()
	t.Chdir(root)
	setup := exec.Command("sh", "-ec", `git init -b main repo; cd repo; mkdir a; echo text >a/file; git add a; git commit -m Start
		git worktree add -b agentdeck/task ../task; git pack-refs --all`)
	out, err := setup.CombinedOutput()
	require.NoError(t, err, string(out))
	require.NoError(t, os.Chdir("task"))
	writable := append(CommitPaths(root+"/repo/.git", root+"/repo/.git/worktrees/task"), root+"/task")

	printed, err := confined(t, writable, "mkdir b; git mv a/file b; echo more >>b/file; git commit -am Move")
	require.NoError(t, err, printed)
	for _, script := range []string{"git update-ref refs/heads/main HEAD", "git config a.b c", ": >../repo/a/file", "mkdir ../repo/.git/x"} {
		printed, err := confined(t, writable, script)
		assert.Error(t, err, script)
		assert.Contains(t, printed, "Permission denied", script)
	}
}
