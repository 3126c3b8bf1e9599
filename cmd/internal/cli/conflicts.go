package cli

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/review"
)

func conflictsCommands() []command {
	return []command{{
		name: "conflicts", group: groupReview,
		summary: "predict which tasks collide with each other or with their target",
		example: "conflicts --json",
		run: func(s *session) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			conflicts, err := r.Conflicts(s.ctx)
			if err != nil {
				return err
			}
			return s.result(conflicts, func() { s.showConflicts(conflicts) })
		},
	}}
}

func (s *session) showConflicts(conflicts []review.Conflict) {
	if len(conflicts) == 0 {
		s.say("no conflicts")
	}
	for _, conflict := range conflicts {
		s.say("task %s conflicts with %s in %s", conflict.A, conflict.B, strings.Join(conflict.Paths, ", "))
	}
	for _, conflict := range conflicts {
		if conflict.WithUpstream {
			s.hint("take in %s with 'git pull', then bring it into the task with 'git deckent update %s --resolve'", conflict.B, conflict.A)
		} else if conflict.WithTarget {
			s.hint("bring %s into the task with 'git deckent update %s --resolve'", conflict.B, conflict.A)
		}
	}
	if i := slices.IndexFunc(conflicts, func(c review.Conflict) bool { return !c.WithTarget }); i >= 0 {
		s.hint("land one task of a pair, then update the other: 'git deckent land %s', then 'git deckent update %s --resolve'", conflicts[i].A, conflicts[i].B)
	}
}
