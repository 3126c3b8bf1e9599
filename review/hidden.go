package review

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/git-deckent/git-deckent/gitops"
)

// maxHiddenPerFolder keeps a newly ignored node_modules from flooding a review.
const maxHiddenPerFolder = 20

// hidden lists the files that are ignored by a rule which the task's base did
// not have. A worker can hide its own work that way, by accident or not.
func (r *Reviewer) hidden(ctx context.Context, look *Look) ([]string, error) {
	if look.Snapshot == nil {
		return nil, nil
	}
	rules, err := look.Checkout.IgnoreRules(ctx, look.Snapshot.Ignored)
	if err != nil {
		return nil, err
	}
	atBase := map[string][]string{}
	var hidden []string
	for _, rule := range rules {
		known, read := atBase[rule.File]
		switch {
		case rule.Shared:
			known = look.Task.Lineage.Excludes
		case rule.File == "":
			continue // one of the user's own global rules
		case !read:
			text, err := r.Repo.ReadFile(ctx, look.Base, rule.File)
			if err != nil {
				return nil, err
			}
			known = gitops.IgnorePatterns(text)
			atBase[rule.File] = known
		}
		if !ignoredBy(known, rule) {
			hidden = append(hidden, filesOf(look.Checkout.Dir, rule.Path)...)
		}
	}
	return hidden, nil
}

// ignoredBy reports whether the patterns hold the rule, with no later exception for its path.
func ignoredBy(patterns []string, rule gitops.IgnoreRule) bool {
	at := slices.Index(patterns, strings.TrimRight(rule.Pattern, " "))
	if at < 0 {
		return false
	}
	name, isFolder := strings.CutSuffix(strings.TrimPrefix(rule.Path, strings.TrimSuffix(rule.File, ".gitignore")), "/")
	for _, pattern := range slices.Backward(patterns[at+1:]) {
		if match := gitignore.ParsePattern(pattern, nil).Match(strings.Split(name, "/"), isFolder); match != gitignore.NoMatch {
			return match == gitignore.Exclude
		}
	}
	return true
}

// filesOf returns the files in a small folder, and anything else as it is.
func filesOf(top, path string) []string {
	folder, isFolder := strings.CutSuffix(path, "/")
	if !isFolder {
		return []string{path}
	}
	var files []string
	_ = fs.WalkDir(os.DirFS(top), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || len(files) == maxHiddenPerFolder {
			files = []string{path}
			return fs.SkipAll
		}
		if !entry.IsDir() {
			files = append(files, name)
		}
		return nil
	})
	return files
}
