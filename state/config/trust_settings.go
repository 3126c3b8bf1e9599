package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// guardedSettings lists the project's settings that must be accepted. Which
// of its two files holds one, and how it is laid out there, makes no difference.
func guardedSettings(home string, layers []layer) []string {
	var entries []entry
	for _, l := range layers {
		for _, e := range l.entries {
			if l.level != projectLevel || e.policy != guarded {
				continue
			}
			if i := slices.IndexFunc(entries, func(old entry) bool { return slices.Equal(old.path, e.path) }); i >= 0 {
				entries[i] = e
			} else {
				entries = append(entries, e)
			}
		}
	}
	// Checks compare as equal, so they keep the order in which they run.
	sortKey := func(e entry) string {
		if e.path[0] == "checks" {
			return ""
		}
		return e.path.String()
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(sortKey(a), sortKey(b)) })

	var lines []string
	for _, e := range entries {
		if e.path[0] == "api_token" { // the lines are shown and stored
			if e.value != "" {
				lines = append(lines, "api_token = a secret with the digest "+digest(toJSON(e.value))[:16])
			}
		} else if !grantsNothing(home, e) {
			lines = append(lines, e.path.String()+" = "+toJSON(e.value))
		}
	}
	return lines
}

func grantsNothing(home string, e entry) bool {
	if e.path[0] == "executors" {
		return false // An empty list may take away a limit that the user has set, such as "--network=none".
	}
	switch value := e.value.(type) {
	case []string:
		return len(value) == 0
	case bool:
		return !value
	case string:
		if e.path.String() == "approvals" {
			return value == "strict"
		}
		return e.path.String() == "worktree.root" && (value == auto || insideProject(home, value))
	}
	return false
}

// insideProject follows symbolic links, which a cloned repository can bring
// with it. Git's own folder counts as outside.
func insideProject(home, dir string) bool {
	if strings.HasPrefix(dir, "~") {
		return false
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(home, dir)
	}
	rel, err := filepath.Rel(resolveExisting(home), resolveExisting(dir))
	first, _, _ := strings.Cut(filepath.ToSlash(rel), "/")
	return err == nil && filepath.IsLocal(rel) && !strings.EqualFold(first, ".git")
}

// resolveExisting resolves the links in as much of path as exists.
// It returns "" if that cannot be done, as with a dangling link.
func resolveExisting(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if _, err := os.Lstat(path); !isMissing(err) || parent == path {
		return ""
	}
	parent = resolveExisting(parent)
	if parent == "" {
		return ""
	}
	return filepath.Join(parent, filepath.Base(path))
}
