package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

func TestACheckFaresAsInItsWorstPlace(t *testing.T) {
	worstLast := []state.CheckResult{
		{Name: "test", Passed: true},
		{Name: "test", Passed: true, Flaky: true},
		{Name: "test", FailsOnBase: true},
		{Name: "test"},
	}
	for i := range worstLast {
		for j := range worstLast {
			worse := max(i, j)
			assert.Equal(t, worstLast[worse:worse+1], worseOf(worstLast[i:i+1], worstLast[j:j+1]))
		}
	}

	passed := worstLast[:1]
	noSetup := []state.CheckResult{{Name: "setup"}}
	assert.False(t, Checked{Results: worseOf(passed, noSetup)}.Passed())
	assert.False(t, Checked{Results: worseOf(noSetup, passed)}.Passed())
}

func TestAnotherImageOutdatesAVerdict(t *testing.T) {
	task := &state.Task{
		Brief: state.Brief{Executor: "box"}, Verdict: state.VerdictDone,
		Evidence: &state.Evidence{Image: "dev:1", Checks: []state.CheckResult{{Name: "test", Command: "make", Passed: true}}},
	}
	for image, changed := range map[string]bool{"dev:1": false, "dev:2": true, "": false} {
		settings := config.Default()
		settings.Checks = []config.Check{{Name: "test", Command: "make"}}
		settings.Executors = map[string]config.Executor{"box": {Image: image}}
		assert.Equal(t, changed, ChecksChanged(task, settings), image)
	}
}
