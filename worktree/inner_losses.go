package worktree

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/submodule"
	"github.com/git-deckent/git-deckent/state"
)

// lostRefsFile, in a retired git directory, lists the refs that a purge took from submodules.
const lostRefsFile = "deckent-lost-refs.json"

// noteLostRefs adds to the list, since a purge that was cut short finds less the second time.
func noteLostRefs(gitDir string, refs []submodule.LostRef) error {
	if len(refs) == 0 || !exists(gitDir) {
		return nil
	}
	all := readLostRefs(gitDir)
	for _, ref := range refs {
		if !slices.Contains(all, ref) {
			all = append(all, ref)
		}
	}
	data, err := json.Marshal(all)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(gitDir, lostRefsFile), data, 0o600)
}

// readLostRefs returns nothing for a list that cannot be read.
func readLostRefs(gitDir string) (refs []submodule.LostRef) {
	data, _ := os.ReadFile(filepath.Join(gitDir, lostRefsFile))
	_ = json.Unmarshal(data, &refs)
	return refs
}

// reportLostRefs names each ref with its id, by which the user can make it again.
func reportLostRefs(refs []submodule.LostRef) []state.Message {
	const idLength = 12
	names := map[string][]string{}
	places := map[string]string{}
	for _, ref := range refs {
		name := strings.TrimPrefix(ref.Name, "refs/")
		names[ref.Path] = append(names[ref.Path], fmt.Sprintf("%s (%.*s)", name, idLength, ref.ID))
		if ref.Place != "" {
			places[ref.Path] = ref.Place
		}
	}
	var notices []state.Message
	for _, path := range slices.Sorted(maps.Keys(names)) {
		notice := state.Say("these branches, tags and stashes of %s are not back: %s; its remote has their commits", path, nameAll(names[path]))
		if place := places[path]; place != "" {
			notice = state.Say("these branches, tags and stashes of %s are not back: %s; their commits are in %s", path, nameAll(names[path]), place)
		}
		notices = append(notices, notice)
	}
	return notices
}

// reportNested names the nested repositories that are not back, and where a purge has kept their commits.
func (m *Manager) reportNested(ctx context.Context, task *state.Task, nested []string) []state.Message {
	nested = slices.DeleteFunc(nested, func(name string) bool { return submodule.At(filepath.Join(task.Path, name)).Exists() })
	if len(nested) == 0 {
		return nil
	}
	// If git fails here, the repositories are still named.
	links, _ := submodule.Clone{GitDir: m.repo.CommonDir}.Links(ctx, task.Lineage.Saved.Tree)
	rescue := submodule.Rescue{Repo: m.repo, Home: task.Home}
	var notices []state.Message
	for _, name := range nested {
		notice := state.Say("the nested repository %s is left empty: it went with the trash", name)
		if i := slices.IndexFunc(links, func(link submodule.Link) bool { return link.Path == name }); i >= 0 {
			if place, _ := rescue.Find(ctx, links[i]); place != "" {
				notice = state.Say("the nested repository %s is left empty; to fill it, clone %s there and check out %s", name, place, links[i].Commit)
			}
		}
		notices = append(notices, notice)
	}
	return notices
}
