package consent

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

// containerPolicy also returns the policy as its worker sees the paths.
func containerPolicy(t *testing.T) (policy, seen Policy) {
	policy = standardPolicy(t)
	policy.ContainerDir = "/box/work"
	policy.ResultFile = "/box/report/result.json"
	return policy, Policy{Dir: policy.ContainerDir, ResultFile: policy.ResultFile}
}

func TestLinesAreJudgedAlikeInAContainer(t *testing.T) {
	policy, seen := containerPolicy(t)
	for name, want := range map[string]bool{"approved.txt": true, "asks.txt": false} {
		for _, line := range table(t, name, seen) {
			ask := runs(line)
			ask.Dir = seen.Dir
			assert.Equal(t, want, policy.Covers(ask), line)
		}
	}
}

func TestEditsInAContainer(t *testing.T) {
	policy, _ := containerPolicy(t)
	for path, want := range map[string]bool{
		"/box/work/sub/new.txt":           true,
		"/box/report/result.json":         true,
		"/box/workshop/a.go":              false,
		"/box/work/../bin/git-deckent":    false,
		"/box/work/.git/config":           false,
		"/box/work/.claude/settings.json": false,
	} {
		assert.Equal(t, want, policy.Covers(state.Ask{Kind: state.Approval, Paths: []string{path}}), path)
	}
}
