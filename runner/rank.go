package runner

import (
	"cmp"
	"slices"

	"github.com/git-deckent/git-deckent/state"
)

// criterion is one measure by which tasks are ranked. A lower penalty is better.
type criterion struct {
	name    string
	penalty func(*Contender) float64
}

// criteria lists the measures, the most important first.
func criteria(all []*Contender) []criterion {
	return []criterion{
		{"work", func(c *Contender) float64 { return penaltyIf(c.Task.Size.Files == 0) }},
		{"checks", verdictPenalty},
		{"checks", func(c *Contender) float64 { return float64(c.ChecksFailed) }},
		{"checks", func(c *Contender) float64 { return -float64(c.ChecksPassed) }},
		{"weakened", weakening},
		{"scope", func(c *Contender) float64 { return float64(len(c.OutOfScope)) }},
		{"verdict", func(c *Contender) float64 { return penaltyIf(c.Task.Verdict == state.VerdictTechDebt) }},
		// Without this, work that only adds a test would be the smallest of all.
		{"code", func(c *Contender) float64 { return penaltyIf(c.Code.Files == 0) }},
		{"proof", proofPenalty(all)},
		{"concerns", func(c *Contender) float64 { return float64(len(c.concerns())) }},
		{"size", func(c *Contender) float64 { return float64(c.Code.Added + c.Code.Removed) }},
		{"size", func(c *Contender) float64 { return float64(c.Code.Files) }},
		// Tests take time and tokens, which must not count against their task either.
		{"tests", func(c *Contender) float64 { return penaltyIf(c.summary.TestLines == 0) }},
		{"cost", ifAllHave(all, func(c *Contender) float64 { return c.Usage.CostUSD })},
		{"cost", ifAllHave(all, func(c *Contender) float64 { return float64(c.Usage.InputTokens + c.Usage.OutputTokens) })},
		{"time", ifAllHave(all, func(c *Contender) float64 { return float64(c.DurationMs) })},
	}
}

// verdictPenalty puts a pass first, then a tree that nothing is known of, then a failure.
func verdictPenalty(c *Contender) float64 {
	switch task := c.Task; {
	case task.NeedsVerify() || task.State.Active():
		return 1
	case task.Verdict == state.VerdictNoGo || task.Status == state.StatusNoGo:
		return 2
	case task.Verdict.Passed():
		return 0
	}
	return 1
}

// concerns leaves out those in new tests, which never count against a task.
func (c *Contender) concerns() []state.Concern {
	return slices.DeleteFunc(slices.Clone(c.summary.Concerns), func(one state.Concern) bool {
		return slices.Contains(c.summary.NewTests, one.Path) && (one.Kind == state.ConcernSkip || one.Kind == state.ConcernSuppression)
	})
}

// weakening is worst for work that fails the base's checks, and less for work that only silences or removes one.
func weakening(c *Contender) float64 {
	if c.Task.Evidence.NeedsItsTestEdits() && !c.Task.Edited {
		return 2
	}
	return penaltyIf(slices.ContainsFunc(c.concerns(), func(one state.Concern) bool {
		return slices.Contains([]state.ConcernKind{state.ConcernSkip, state.ConcernSuppression, state.ConcernRemovedTest}, one.Kind)
	}))
}

// proofPenalty puts first the work whose tests fail without it. It is dropped if the
// tests of some passing work were not tried, as for tasks that are no rivals.
func proofPenalty(all []*Contender) func(*Contender) float64 {
	untried := slices.ContainsFunc(all, func(c *Contender) bool {
		return verdictPenalty(c) == 0 && c.summary.TestLines > 0 && c.Task.Evidence.Proof == ""
	})
	return func(c *Contender) float64 {
		return penaltyIf(!untried && (c.Task.Evidence == nil || c.Task.Evidence.Proof != state.ProofFails))
	}
}

func penaltyIf(bad bool) float64 {
	if bad {
		return 1
	}
	return 0
}

// ifAllHave drops a measure that one of the tasks with work lacks: an agent
// that reports no cost is not free.
func ifAllHave(all []*Contender, measure func(*Contender) float64) func(*Contender) float64 {
	if slices.ContainsFunc(all, func(c *Contender) bool { return c.Task.Size.Files > 0 && measure(c) == 0 }) {
		return func(*Contender) float64 { return 0 }
	}
	return measure
}

// rank sorts the contenders, and says of each why it stands where it does.
func rank(all []*Contender) {
	ordered := criteria(all)
	decide := func(a, b *Contender) (order int, decidedBy string) {
		for _, criterion := range ordered {
			if order := cmp.Compare(criterion.penalty(a), criterion.penalty(b)); order != 0 {
				return order, criterion.name
			}
		}
		return 0, ""
	}
	slices.SortFunc(all, func(a, b *Contender) int {
		order, _ := decide(a, b)
		return cmp.Or(order, a.Task.ID.Compare(b.Task.ID))
	})
	for i, c := range all {
		c.Rank = i + 1
		if i == 0 {
			continue
		}
		_, c.Behind = decide(all[i-1], c)
		if c.Behind == "" {
			c.Rank = all[i-1].Rank
		}
		if twin := slices.IndexFunc(all[:i], func(other *Contender) bool { return other.Tree == c.Tree }); twin >= 0 && c.Task.Size.Files > 0 {
			c.SameAs = all[twin].Task.ID
		}
	}
}
