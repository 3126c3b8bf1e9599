package submodule

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
)

// Own returns the user's checkouts, each once: those at dirs that still exist,
// then the main one, which outlives the others.
func Own(repo *gitops.Repo, dirs ...string) []Clone {
	var own []Clone
	for _, dir := range dirs {
		checkout, err := repo.CheckoutAt(dir)
		if dir == "" || err != nil {
			continue
		}
		clone := Clone{Dir: checkout.Dir, GitDir: checkout.GitDir}
		if !slices.Contains(own, clone) {
			own = append(own, clone)
		}
	}
	main := Clone{Dir: repo.MainDir, GitDir: repo.CommonDir}
	if !slices.Contains(own, main) {
		own = append(own, main)
	}
	return own
}

// clonesBelow finds every repository in the folders, those inside others too.
func clonesBelow(folders []string) (clones []Clone) {
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() || entry.Name() != "objects" {
				return nil
			}
			clone := Clone{GitDir: filepath.Dir(name)}
			if !clone.Exists() {
				return nil
			}
			clones = append(clones, clone)
			return fs.SkipDir
		})
	}
	return clones
}
