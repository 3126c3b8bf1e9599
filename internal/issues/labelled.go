package issues

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/state"
)

// maxTasks is how many tasks a sprint's ids have room for.
const maxTasks = 999

// labellingTime is how long after a labelling a forge may date the change that this makes to the issue.
const labellingTime = 2 * time.Second

// Labelled returns a brief for each open issue with the label that someone with write access
// wrote or labelled, and warns of the others. The briefs name each other by ids in sprint 0.
func (r *Reader) Labelled(ctx context.Context, label string) (briefs []state.Brief, err error) {
	all, err := r.Forge.Issues(ctx, label)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, state.Refuse("no open issue of %s has the label %q", r.Place.Base, label).Because(state.ErrNotFound).
			WithHint("label some, or take one with 'git deckent run --issue NUMBER'")
	} else if len(all) > maxTasks {
		return nil, state.Refuse("more than %d open issues have the label %q", maxTasks, label).WithHint("choose a label that fewer have")
	}
	for _, issue := range all {
		taken, err := r.takes(ctx, &issue, label)
		if err != nil {
			return nil, err
		}
		if taken {
			brief := r.briefOf(&issue)
			brief.Number = issue.Number
			briefs = append(briefs, brief)
		}
	}
	if len(briefs) == 0 {
		return nil, state.Refuse("none of the open issues with the label %q can be planned", label).
			WithHint("read one, and then take it with 'git deckent run --issue %d'", all[0].Number)
	}
	r.bindDependencies(briefs)
	return briefs, nil
}

// takes says why if it leaves the issue out.
func (r *Reader) takes(ctx context.Context, issue *forge.Issue, label string) (bool, error) {
	if task := r.taskOf(issue); task != nil {
		r.warn(state.Say("issue #%d is left out: it already has the task %s", issue.Number, task.ID))
		return false, nil
	}
	if isTooLong(issue) {
		r.warn(state.Say("issue #%d is left out: it is longer than %d KiB", issue.Number, maxBytes>>10))
		return false, nil
	}
	if trusted, err := r.hasWriteAccess(ctx, issue.Author); trusted || err != nil {
		return trusted, err
	}
	labelling, err := r.Forge.Labelling(ctx, issue.Number, label)
	if err != nil {
		return false, err
	}
	trusted, err := r.hasWriteAccess(ctx, labelling.Login)
	switch {
	case err != nil:
	case trusted && issue.UpdatedAt.After(labelling.At.Add(labellingTime)):
		// Its author can still edit it, and a forge does not tell an edit from a comment.
		r.warn(state.Say("issue #%d is left out: it is by %s, and has changed since %s labelled it; read it at %s, then label it again or use 'git deckent run --issue %[1]d'",
			issue.Number, issue.Author, labelling.Login, issue.URL))
		return false, nil
	case trusted:
		r.warn(state.Say("issue #%d is by %s, who is not known to have write access; it is planned because %s labelled it", issue.Number, issue.Author, labelling.Login))
	default:
		r.warn(state.Say("issue #%d is left out: nobody with write access wrote or labelled it; read it at %s", issue.Number, issue.URL))
	}
	return trusted, err
}

var (
	dependsOn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\bnot |n't |\bno longer )?\b(?:depends on|blocked by)[:*_ ]+(#\d+(?:(?:[, &]|\band\b)+#\d+)*)`)
	})
	issueNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })
)

// statedNumbers finds the issues in phrases such as "depends on #3 and #4".
func statedNumbers(text string) (numbers []int) {
	for _, phrase := range dependsOn().FindAllStringSubmatch(text, maxTasks) {
		for _, digits := range issueNumber().FindAllString(phrase[2], maxTasks) {
			if number, err := strconv.Atoi(digits); err == nil && phrase[1] == "" {
				numbers = append(numbers, number)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// bindDependencies only warns of what it cannot follow, since one issue's text must not stop the plan.
func (r *Reader) bindDependencies(briefs []state.Brief) {
	needs := make([][]int, len(briefs))
	for i, brief := range briefs {
		var unplanned []int
		for _, number := range statedNumbers(brief.Description) {
			other := slices.IndexFunc(briefs, func(b state.Brief) bool { return b.Number == number })
			switch {
			case other < 0:
				unplanned = append(unplanned, number)
			case leadsTo(needs, other, i, map[int]bool{}):
				r.warn(state.Say("issue #%d does not wait for #%d, since they would wait for each other", brief.Number, number))
			default:
				needs[i] = append(needs[i], other)
				briefs[i].Dependencies = append(briefs[i].Dependencies, state.NewTaskID(0, other+1))
			}
		}
		for _, number := range unplanned[:min(len(unplanned), 10)] {
			r.warn(state.Say("issue #%d does not wait for #%d, which is not in this plan", brief.Number, number))
		}
	}
}

func leadsTo(needs [][]int, from, to int, seen map[int]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(needs[from], func(next int) bool { return leadsTo(needs, next, to, seen) })
}
