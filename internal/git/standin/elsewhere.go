package standin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
)

// A repository on another machine stands in for a checkout too. Its refs, its
// logs and its unfinished operation travel as files, and return by the same rules.

// Files are small files of a git directory, by their paths in it.
type Files map[string][]byte

// travellingRefs leaves out ORIG_HEAD and AUTO_MERGE, which git does without, and which may name anything.
var travellingRefs = []string{"CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "MERGE_AUTOSTASH"}

// Operation returns the files of the unfinished operation in a git directory.
func Operation(gitDir string) Files {
	files := Files{}
	dir := os.DirFS(gitDir)
	for _, top := range slices.Concat(operationFiles, travellingRefs) {
		// Most are missing, and the rest may go at any moment.
		_ = fs.WalkDir(dir, top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files[name], _ = fs.ReadFile(dir, name)
			}
			return nil
		})
	}
	return files
}

// Describe returns the files that give a repository elsewhere the checkout's HEAD and unfinished
// operation, the branch in the options, and the last program's stashes and branches. folder is for its own use.
func Describe(ctx context.Context, checkout *gitops.Checkout, options Options, folder string) (Files, error) {
	d := &Dir{folder: folder}
	carried, err := d.standFor(ctx, checkout, options)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(d.Path(), 0o700), d.giveOperation(ctx)); err != nil {
		return nil, err
	}
	files := Operation(d.Path())
	var refs strings.Builder
	if tip := d.given.Branches[d.given.Own]; tip != "" {
		fmt.Fprintf(&refs, "%s %s\n", tip, d.given.Own)
	}
	for _, name := range slices.Sorted(maps.Keys(carried)) {
		if strings.HasPrefix(name, "refs/") {
			fmt.Fprintf(&refs, "%s %s\n", strings.TrimSpace(carried[name]), name)
		} else {
			files[name] = []byte(carried[name])
		}
	}
	files["packed-refs"] = []byte(refs.String())
	files["HEAD"] = []byte(d.given.Head.Commit + "\n")
	if d.given.Own != "" && d.given.Head.Branch == d.given.Own {
		files["HEAD"] = []byte("ref: " + d.given.Own + "\n")
	}
	return files, nil
}

// standFor notes how the checkout is now, and returns what [Dir.carried] does.
func (d *Dir) standFor(ctx context.Context, checkout *gitops.Checkout, options Options) (_ map[string]string, err error) {
	d.checkout = checkout
	d.given = given{KeepUnder: options.KeepUnder}
	if options.Branch != "" {
		d.given.Own = "refs/heads/" + options.Branch
	}
	d.given.Head, err = headOf(ctx, checkout)
	if err != nil {
		return nil, err
	}
	if _, err := d.listRefs(ctx); err != nil {
		return nil, err
	}
	return d.carried(ctx)
}

// Write puts the files into a git directory. It refuses any that could do more than describe commits.
func (f Files) Write(gitDir string) error {
	allowed := slices.Concat(operationFiles, travellingRefs, []string{"HEAD", "packed-refs"})
	for name, data := range f {
		top, _, _ := strings.Cut(name, "/")
		local, err := filepath.Localize(name)
		if err != nil || !slices.Contains(allowed, top) && name != "logs/HEAD" && name != "logs/refs/stash" {
			return fmt.Errorf("%.200q does not belong among the refs", name)
		}
		file := filepath.Join(gitDir, local)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666)); err != nil {
			return err
		}
	}
	return nil
}
