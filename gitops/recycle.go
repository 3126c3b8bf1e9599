package gitops

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Pristine starts the name of the file, in a checkout's git directory, that is
// its index as it was when the files had just been written. The rest of the
// name is a hash of the settings under which they were. A file whose change
// time still matches that index has not been touched in any way.
const Pristine = "deckent-pristine-"

// PristineName returns the name of the checkout's pristine index under today's
// settings, or "" if it is sparse or checking a file out twice may give two results.
func (c *Checkout) PristineName(ctx context.Context) string {
	settings, err := c.git("config", "--list", "-z").Records(ctx)
	top, statErr := os.Stat(c.Dir)
	if err != nil || statErr != nil || c.Sparse(ctx) {
		return ""
	}
	hash := sha256.New()
	fmt.Fprintln(hash, top.Mode(), os.Geteuid(), os.Getegid(), os.Getenv("GIT_LFS_SKIP_SMUDGE"), os.Getenv("GIT_ATTR_NOSYSTEM"))
	home := os.Getenv("HOME")
	attributes := []string{
		filepath.Join(c.Repo.CommonDir, "info", "attributes"), "/etc/gitattributes",
		filepath.Join(home, ".config", "git", "attributes"), filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "git", "attributes"),
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		section, _, _ := strings.Cut(key, ".")
		switch {
		case section == "filter" && !strings.HasPrefix(key, "filter.lfs."):
			return ""
		case key == "core.attributesfile":
			attributes = append(attributes, absolute(c.Dir, strings.Replace(value, "~/", home+"/", 1)))
		}
		if slices.Contains([]string{"attr", "core", "extensions", "feature", "filter", "index", "lfs"}, section) {
			fmt.Fprintf(hash, "%q\n", setting)
		}
	}
	for _, file := range attributes {
		text, _ := os.ReadFile(file)
		fmt.Fprintf(hash, "%q\n", text)
	}
	return fmt.Sprintf("%s%.8x", Pristine, hash.Sum(nil))
}

// Fill checks commit out into an empty checkout, and keeps the index under the
// name pristine unless that is "". If that file is there already, the folders
// of an earlier checkout have been moved in, and what is untouched stays.
func (c *Checkout) Fill(ctx context.Context, commit, pristine string) error {
	index := filepath.Join(c.GitDir, "index")
	kept := filepath.Join(c.GitDir, pristine)
	var err error
	if info, statErr := os.Stat(kept); statErr != nil || info.IsDir() {
		err = c.writeAll(ctx, commit)
	} else if err = c.recycle(ctx, commit, kept); err != nil {
		_ = os.Remove(kept)
		if err = c.removeStrays(&diskWalk{top: c.Dir}); err == nil {
			err = c.writeAll(ctx, commit)
		}
	}
	if err == nil && pristine != "" {
		_ = os.Link(index, kept) // git replaces its index, and never writes into it
	}
	return err
}

// A sprint fills many checkouts at once. They take turns, one to a core, so that the
// first tasks are at work meanwhile, and none then gains from workers of its own.
var (
	fillTurns = make(chan struct{}, runtime.NumCPU())
	filling   atomic.Int32
)

func (c *Checkout) writeAll(ctx context.Context, commit string) error {
	filling.Add(1)
	defer filling.Add(-1)
	select {
	case fillTurns <- struct{}{}:
		defer func() { <-fillTurns }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	reset := c.reset(commit)
	if int(filling.Load()) >= max(cap(fillTurns), 2) {
		reset.Config("checkout.workers=1")
	}
	return reset.Run(ctx)
}

func (c *Checkout) recycle(ctx context.Context, commit, kept string) error {
	before, err := readIndexFile(kept, c.Repo.hash)
	if err != nil {
		return err
	}
	if err := c.removeStrays(&diskWalk{top: c.Dir, paths: before.paths(), same: before.unchanged, oneMode: true}); err != nil {
		return err
	}
	// An index of today keeps git from reading the files that are about as old as it.
	if err := os.Chtimes(kept, time.Time{}, time.Now()); err != nil {
		return err
	}
	// Starting workers takes longer than writing a few hundred files.
	if err := c.reset(commit).Config("checkout.thresholdForParallelism=500").Setenv("GIT_INDEX_FILE=" + kept).Run(ctx); err != nil {
		return err
	}
	after, err := readIndexFile(kept, c.Repo.hash)
	if err != nil {
		return err
	} else if !slices.Equal(before.attributes(), after.attributes()) {
		return errors.New("the files were written under other attributes")
	}
	// The index comes last, as in a new checkout: one that has it has all its files.
	return os.Rename(kept, filepath.Join(c.GitDir, "index"))
}

func (c *Checkout) removeStrays(walk *diskWalk) error {
	walk.run()
	root, err := os.OpenRoot(c.Dir) // keeps a link from leading elsewhere
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range outermost(walk.strays()) {
		if err := root.RemoveAll(name); err != nil {
			return err
		}
	}
	return nil
}

// outermost leaves out each of the sorted paths that lies below another.
func outermost(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, found := slices.BinarySearch(paths, folder); found {
				return true
			}
		}
		return false
	})
}

// attributes lists the files that decide how git writes the others.
func (x *indexFile) attributes() (files []string) {
	for _, entry := range x.entries {
		if strings.HasSuffix(entry.path, ".gitattributes") || entry.path == ".lfsconfig" {
			files = append(files, entry.path, entry.id)
		}
	}
	return files
}

// Strays lists what git could not give back of a checkout whose files are now
// in dir: all but the tracked files that the snapshot found unchanged, that have
// not been written since the given time, and that are not among the uncertain ones.
// A folder stands for all that is in it, and a path may be one that is missing.
func (s *Snapshot) Strays(dir string, since time.Time, uncertain []string) []string {
	keep := map[string]bool{}
	for _, name := range slices.Concat(s.Changed, s.Ignored, uncertain) {
		keep[name] = true
	}
	paths := slices.Compact(slices.Clone(s.Tracked))
	walk := diskWalk{top: dir, paths: paths, same: func(i int, now fileStat) bool {
		return now.mode > modeFolder && max(now.changed, now.modified) < since.UnixNano() && !keep[paths[i]]
	}}
	walk.run()
	return outermost(walk.strays())
}
