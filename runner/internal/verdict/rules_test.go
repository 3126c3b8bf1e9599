package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
