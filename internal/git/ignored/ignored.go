// Package ignored finds the files that a new ignore rule hides. A worker can hide its own work that way, by accident or not.
package ignored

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

// ByNewRule lists the files among the ignored paths whose rule is neither in the commit base,
// nor one of excludes, which info/exclude held then.
func ByNewRule(ctx context.Context, checkout *gitops.Checkout, paths []string, base string, excludes []string) ([]string, error) {
	rules, err := checkout.IgnoreRules(ctx, paths)
	if err != nil {
		return nil, err
	}
	atBase := map[string][]string{}
	var hidden []string
	for _, rule := range rules {
		known, read := atBase[rule.File]
		switch {
		case rule.Shared:
			known = excludes
		case rule.File == "":
			continue // one of the user's own global rules
		case !read:
			text, err := checkout.Repo.ReadFile(ctx, base, rule.File)
			if err != nil {
				return nil, err
			}
			known = gitops.IgnorePatterns(text)
			atBase[rule.File] = known
		}
		if !ignoredBy(known, rule) {
			hidden = append(hidden, filesOf(checkout.Dir, rule.Path)...)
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
