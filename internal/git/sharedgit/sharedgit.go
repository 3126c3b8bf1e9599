// Package sharedgit notices changes to what all checkouts of a repository
// share, apart from refs: git's configuration and the hooks.
package sharedgit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

const (
	// largestHook is the size above which a hook is known by its size and time, and is not read.
	largestHook = 1 << 20
	// mostHooks is how many files of one hooks folder are watched.
	mostHooks = 1000
)

// Watch is the configuration and the hooks as they were at its start.
type Watch struct {
	repo     *gitops.Repo
	settings map[string]string // all values of each key, or nil if git could not read them
	hooks    map[string]string // a fingerprint of each file, by its name in a hooks folder
	folders  []string          // where hooks are looked for
}

// Changes names what differs. It holds no value, since a value may be a secret.
type Changes struct {
	Keys, Hooks []string
	// Unreadable is true if git can no longer read its configuration.
	Unreadable bool
}

// Start notes how things stand. A relative hooks folder is looked for in the working tree home.
func Start(ctx context.Context, repo *gitops.Repo, home string) *Watch {
	w := &Watch{repo: repo, settings: readSettings(ctx, repo), folders: []string{filepath.Join(repo.CommonDir, "hooks")}}
	if w.settings["core.hookspath"] != "" {
		w.folders = append(w.folders, configuredHooks(ctx, repo, home)...)
	}
	w.hooks = readHooks(w.folders)
	return w
}

// Changes returns what has changed since [Start].
func (w *Watch) Changes(ctx context.Context) Changes {
	changes := Changes{Hooks: differing(w.hooks, readHooks(w.folders))}
	if w.settings == nil {
		return changes
	}
	settings := readSettings(ctx, w.repo)
	if settings == nil {
		changes.Unreadable = true
		return changes
	}
	for _, key := range differing(w.settings, settings) {
		changes.Keys = append(changes.Keys, withoutCredentials(key))
	}
	return changes
}

func readSettings(ctx context.Context, repo *gitops.Repo) map[string]string {
	entries, err := gitcmd.InRepo(repo.CommonDir, "config", "--list", "-z").Records(ctx)
	if err != nil {
		return nil
	}
	settings := map[string]string{}
	for _, entry := range entries {
		key, _, _ := strings.Cut(entry, "\n")
		// A task's branch is its own, and so is the upstream that a push gives it.
		if !strings.HasPrefix(key, "branch.agentdeck/") {
			settings[key] += entry + "\x00"
		}
	}
	return settings
}

// configuredHooks returns the folder that core.hooksPath names, if it can be found.
func configuredHooks(ctx context.Context, repo *gitops.Repo, home string) []string {
	folder, err := gitcmd.InRepo(repo.CommonDir, "config", "--type=path", "core.hooksPath").Line(ctx)
	switch {
	case err != nil || folder == "":
		return nil
	case filepath.IsAbs(folder):
		return []string{folder}
	case home == "":
		return nil
	}
	return []string{filepath.Join(home, folder)}
}

func readHooks(folders []string) map[string]string {
	hooks := map[string]string{}
	for _, folder := range folders {
		for _, name := range hookFiles(folder) {
			hooks[name] += fingerprint(filepath.Join(folder, name))
		}
	}
	return hooks
}

// hookFiles also looks one folder down, where hooks keep their parts, as in pre-commit.d/lint.
func hookFiles(folder string) []string {
	files := os.DirFS(folder)
	top, _ := fs.Glob(files, "*")
	below, _ := fs.Glob(files, "*/*")
	names := slices.DeleteFunc(append(top, below...), func(name string) bool {
		info, err := fs.Stat(files, name)
		return strings.HasSuffix(name, ".sample") || err == nil && info.IsDir()
	})
	return names[:min(len(names), mostHooks)]
}

// fingerprint goes by content, so that installing the same hook again is no change.
func fingerprint(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "no file"
	}
	executable := info.Mode()&0o100 != 0
	if info.Size() > largestHook {
		return fmt.Sprint(executable, info.Size(), info.ModTime().UnixNano())
	}
	file, err := os.Open(path)
	if err != nil {
		return "unreadable"
	}
	defer file.Close()
	hash := sha256.New()
	_, _ = io.CopyN(hash, file, largestHook)
	return fmt.Sprintf("%t %x", executable, hash.Sum(nil))
}

func differing(before, after map[string]string) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return before[name] == after[name] })
}

// urlInKey matches a key with an address in its middle, such as url.https://TOKEN@host/.insteadof.
var urlInKey = regexp.MustCompile(`^([^.]+)\..*[:@?].*\.([^.]+)$`)

// withoutCredentials leaves out an address, since any part of one may be a secret.
func withoutCredentials(key string) string { return urlInKey.ReplaceAllString(key, "$1.<address>.$2") }
