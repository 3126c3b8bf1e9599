package ops

import (
	"slices"

	"github.com/git-deckent/git-deckent/internal/badbytes"
)

// Spelled returns a copy of the review whose paths JSON can hold: a byte that is not UTF-8 reads ‹0xE9›.
func (r *Review) Spelled() *Review {
	if r.Report == nil {
		return r
	}
	work := *r.Review
	report := *r.Report
	work.Report = &report

	spell := func(path *string) { *path = badbytes.Spell(*path) }
	for _, paths := range []*[]string{&work.ReadFirst, &report.Hidden, &report.Prepared, &report.Remerged} {
		*paths = slices.Clone(*paths)
		for i := range *paths {
			spell(&(*paths)[i])
		}
	}
	report.Files = slices.Clone(report.Files)
	for i := range report.Files {
		spell(&report.Files[i].Path)
		spell(&report.Files[i].OldPath)
	}
	report.Unsaved = slices.Clone(report.Unsaved)
	for i := range report.Unsaved {
		spell(&report.Unsaved[i].Path)
	}
	work.Concerns = slices.Clone(work.Concerns)
	for i := range work.Concerns {
		spell(&work.Concerns[i].Path)
	}
	return &Review{Task: r.Task, Review: &work}
}
