// Package sandbox confines the writes of a worker to the paths that its task
// needs. Reading and the network stay free.
//
// In every list of paths here, one that ends in a separator is a folder that
// Exec creates if it is missing. Any other is skipped if it is missing.
package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

const separator = string(filepath.Separator)

func folder(parts ...string) string { return filepath.Join(parts...) + separator }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// CommitPaths returns the folders that git writes to add and commit on a task's
// branch, in the worktree whose own git directory is gitDir. Where refs are kept
// in a reftable, no branch can be made writable without the rest.
func CommitPaths(commonDir, gitDir string) []string {
	paths := []string{folder(gitDir), folder(commonDir, "objects"), folder(commonDir, "lfs")}
	if reftable := folder(commonDir, "reftable"); exists(reftable) {
		return append(paths, reftable)
	}
	return append(paths, folder(commonDir, "refs", "heads", "agentdeck"), folder(commonDir, "logs", "refs", "heads", "agentdeck"))
}

// CachePaths returns the temporary folders and the caches of the usual build
// tools, apart from any that holds one of the protected paths.
func CachePaths(protected []string) []string {
	paths := []string{os.TempDir(), "/tmp", "/var/tmp"}
	for _, tool := range tools() {
		installed := slices.ContainsFunc(strings.Fields(tool.programs), func(program string) bool {
			return proc.LookPath(program) != ""
		})
		for _, path := range tool.caches {
			if installed {
				path = folder(path)
			}
			paths = append(paths, path)
		}
	}
	var allowed []string
	for _, path := range paths {
		if !filepath.IsAbs(path) || !strings.HasSuffix(path, separator) && !exists(path) {
			continue
		}
		path = folder(path)
		if !slices.Contains(allowed, path) &&
			!slices.ContainsFunc(protected, func(inner string) bool { return holds(path, inner) }) {
			allowed = append(allowed, path)
		}
	}
	return allowed
}

type tool struct {
	programs string
	caches   []string
}

// tools leaves out the folders in which they keep programs and settings, such as
// ~/.cargo/bin: what is written there would later run unconfined.
func tools() []tool {
	home, _ := os.UserHomeDir()
	env := func(name string, fallback ...string) string {
		return cmp.Or(os.Getenv(name), filepath.Join(fallback...))
	}
	cache := env("XDG_CACHE_HOME", home, ".cache")
	data := env("XDG_DATA_HOME", home, ".local", "share")
	gopath, _, _ := strings.Cut(env("GOPATH", home, "go"), string(filepath.ListSeparator))
	cargo := env("CARGO_HOME", home, ".cargo")
	gradle := env("GRADLE_USER_HOME", home, ".gradle")
	under := func(root string, names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(root, name))
		}
		return paths
	}
	return []tool{
		{"go", []string{env("GOCACHE", cache, "go-build"), env("GOMODCACHE", gopath, "pkg", "mod"), filepath.Join(gopath, "pkg", "sumdb"), env("GOTMPDIR")}},
		{"npm", []string{env("npm_config_cache", env("NPM_CONFIG_CACHE", home, ".npm"))}},
		{"pnpm", []string{env("npm_config_store_dir", env("PNPM_HOME", data, "pnpm"), "store"), filepath.Join(cache, "pnpm")}},
		{"yarn", []string{env("YARN_CACHE_FOLDER", cache, "yarn"), env("YARN_GLOBAL_FOLDER", home, ".yarn", "berry")}},
		{"cargo", append(under(cargo, "registry", "git"), env("CARGO_TARGET_DIR"))},
		{"pip pip3", []string{env("PIP_CACHE_DIR", cache, "pip")}},
		{"uv", []string{env("UV_CACHE_DIR", cache, "uv")}},
		{"mvn", under(filepath.Join(home, ".m2"), "repository", "wrapper")},
		{"gradle", under(gradle, "caches", "wrapper", "daemon", "native", "notifications", "workers", ".tmp")},
	}
}

// holds reports whether inner is the folder or lies in it, by way of links too.
func holds(folder, inner string) bool {
	rel, err := filepath.Rel(resolve(folder), resolve(inner))
	return inner != "" && err == nil && filepath.IsLocal(rel)
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
