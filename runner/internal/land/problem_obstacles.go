package land

import (
	"slices"

	"github.com/git-deckent/git-deckent/internal/obstacle"
	"github.com/git-deckent/git-deckent/state"
)

// obstaclesOf gives each problem its own remedies. The last also gets those for the landing as a whole.
func obstaclesOf(tasks []*state.Task, problems []Problem) obstacle.List {
	var list obstacle.List
	for _, problem := range problems {
		list = append(list, obstacle.Of(problem.Why))
	}
	last := &list[len(list)-1]
	resolve := obstacle.Resolve.For()
	isOffered := slices.ContainsFunc(last.Remedies, func(known obstacle.Remedy) bool { return known.Action == resolve.Action })
	if !isOffered && slices.ContainsFunc(problems, func(p Problem) bool { return p.Resolvable }) {
		last.Remedies = append(last.Remedies, resolve)
	}
	if rest := Rest(tasks, problems); len(rest) > 0 {
		last.Remedies = append(last.Remedies, obstacle.LandRest.For(rest...))
	}
	return list
}
