package verdict

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/state"
)

func TestDecide(t *testing.T) {
	const done, debt, noGo = state.VerdictDone, state.VerdictTechDebt, state.VerdictNoGo
	low := 89.0
	enough := 90.0
	outside := []string{"a"}
	for name, test := range map[string]struct {
		facts   Facts
		want    state.Verdict
		reasons int
	}{
		"unmeasured coverage": {Facts{Threshold: 90}, done, 0},
		"enough coverage":     {Facts{Coverage: &enough, Threshold: 90}, done, 0},
		"low coverage":        {Facts{Coverage: &low, Threshold: 90}, debt, 1},
		"missing report":      {Facts{CoverageProblem: "missing"}, debt, 1},
		"no change":           {Facts{Empty: true, Claim: done}, noGo, 1},
		"failed worker":       {Facts{Empty: true, WorkerFailure: "failed"}, noGo, 1},
		"conflict markers":    {Facts{Unresolved: outside, Claim: done}, noGo, 1},
		"no side chosen":      {Facts{Unchosen: outside}, noGo, 1},
		"claim of debt":       {Facts{Claim: debt}, debt, 1},
		"flaky check":         {Facts{Checks: []state.CheckResult{{Passed: true, Flaky: true}}}, done, 0},
		"fails on the base":   {Facts{Checks: []state.CheckResult{{FailsOnBase: true}}}, noGo, 1},
		"scope warns":         {Facts{OutOfScope: outside, Claim: done}, debt, 1},
		"scope enforced":      {Facts{OutOfScope: outside, EnforceScope: true}, noGo, 1},
		"claim lowers":        {Facts{OutOfScope: outside, Claim: noGo}, noGo, 2},
		"claim cannot raise":  {Facts{Empty: true, Claim: debt}, noGo, 2},
	} {
		verdict, reasons := Decide(test.facts)
		assert.Equal(t, test.want, verdict, name)
		assert.Len(t, reasons, test.reasons, name)
	}
}

func TestIsEdited(t *testing.T) {
	judgedAt := time.Unix(100, 0)
	evidence := &state.Evidence{Work: state.Work{Base: "base", Tree: "tree"}, JudgedAt: judgedAt}
	for name, test := range map[string]struct {
		evidence   *state.Evidence
		base, tree string
		chosenAt   time.Time
		want       bool
	}{
		"never judged":         {nil, "base", "tree", time.Time{}, false},
		"as judged":            {evidence, "base", "tree", time.Time{}, false},
		"edited":               {evidence, "base", "other", time.Time{}, true},
		"on another base":      {evidence, "other", "tree", time.Time{}, true},
		"a side chosen before": {evidence, "base", "tree", judgedAt.Add(-time.Second), false},
		"a side chosen since":  {evidence, "base", "tree", judgedAt.Add(time.Second), true},
	} {
		task := &state.Task{Evidence: test.evidence, Lineage: state.Lineage{ChosenAt: test.chosenAt}}
		assert.Equal(t, test.want, IsEdited(task, &review.Look{Base: test.base, Tree: test.tree}), name)
	}
}
