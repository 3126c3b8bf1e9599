package merge

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

const attributesFile = ".gitattributes"

// byAttributes merges as "git merge" would on the target. Git takes attributes
// from the working tree, so it is given a folder that holds the target's alone.
func (m *Merger) byAttributes(ctx context.Context, ours, theirs string) (Result, error) {
	dir, err := os.MkdirTemp("", "git-deckent-merge-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	if err := m.writeAttributes(ctx, dir); err != nil {
		return Result{}, err
	}
	command := func() *gitcmd.Command {
		return gitcmd.InCheckout(dir, m.Objects.CommonDir, mergeTree(ours, theirs)...).Internal().
			Setenv("GIT_INDEX_FILE=" + filepath.Join(m.Objects.CommonDir, "deckent-no-index"))
	}

	// With every driver failing, the conflicts include each file that needs one.
	drivers := m.driverKeys()
	failing := command().Config("merge.union.driver=false")
	for _, key := range drivers {
		failing.Config(key + "=false")
	}
	undriven, err := run(ctx, failing)
	if err != nil || undriven.Clean() {
		return undriven, err
	}

	if len(drivers) > 0 {
		if err := linkHome(m.Home, dir, undriven.Paths()); err != nil {
			return Result{}, err
		}
	}
	working := command()
	for _, key := range drivers {
		working.Config(key + "=exec >&2; " + m.Config[key]) // stdout carries git's answer
	}
	driven, err := run(ctx, working)
	if err != nil {
		return Result{}, err
	}
	return m.addDiscarded(ctx, driven, undriven.Conflicts)
}

// driverKeys lists the settings that define the user's merge drivers.
func (m *Merger) driverKeys() []string {
	var keys []string
	for key := range m.Config {
		if strings.HasPrefix(key, "merge.") && strings.HasSuffix(key, ".driver") {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func (m *Merger) writeAttributes(ctx context.Context, dir string) error {
	known := &m.attributes
	known.once.Do(func() { known.files, known.err = m.readAttributes(ctx) })
	if known.err != nil {
		return known.err
	}
	for name, content := range known.files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// readAttributes returns the content of each of the target's attribute files.
func (m *Merger) readAttributes(ctx context.Context) (map[string]string, error) {
	files, err := m.Objects.Files(ctx, m.Target)
	if err != nil {
		return nil, err
	}
	contents := map[string]string{}
	for name, entry := range files {
		if path.Base(name) != attributesFile || !entry.Regular() || !filepath.IsLocal(name) {
			continue
		}
		contents[name], err = m.Objects.Content(ctx, entry)
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}

// localAttributes returns the attributes that belong to no commit.
func (m *Merger) localAttributes() string {
	content, _ := os.ReadFile(filepath.Join(m.Objects.CommonDir, "info", "attributes"))
	return string(content)
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// linkHome makes dir look like home, so that a driver such as "./tools/merge.sh"
// is found. The folders above the merged files are real ones, or git would read
// home's attributes through a link.
func linkHome(home, dir string, merged []string) error {
	if home == "" {
		return nil
	}
	folders := map[string]bool{".": true}
	for _, name := range merged {
		if filepath.IsLocal(name) {
			_ = os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700) // a name that cannot be made needs no link either
		}
	}
	err := filepath.WalkDir(dir, func(file string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folder, _ := filepath.Rel(dir, file)
			folders[filepath.ToSlash(folder)] = true
		}
		return err
	})
	for folder := range folders {
		entries, _ := os.ReadDir(filepath.Join(home, folder))
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if entry.Name() != attributesFile && !folders[name] && !slices.Contains(merged, name) {
				_ = os.Symlink(filepath.Join(home, name), filepath.Join(dir, name)) // a driver that misses it reports a conflict
			}
		}
	}
	return err
}
