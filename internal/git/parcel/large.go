package parcel

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/standin"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// A tree holds only a pointer to a file of Git LFS. The content lies in the git directory, and travels beside the pack.

var largeFilePath = regexp.MustCompile(`^lfs/objects/[0-9a-f]{2}/[0-9a-f]{2}/[0-9a-f]{64}$`)

func hasLargeFiles(gitDir string) bool {
	_, err := os.Stat(filepath.Join(gitDir, "lfs", "objects"))
	return err == nil
}

// largeFilesIn returns what Git LFS has stored for the pointers in a tree.
func largeFilesIn(ctx context.Context, repo *gitops.Repo, tree string) ([]extra, error) {
	if !hasLargeFiles(repo.CommonDir) {
		return nil, nil
	}
	lines, err := onObjects(repo, "grep", "-h", "--no-color", "--no-line-number", "--no-column", "-I", "-E", "^oid sha256:[0-9a-f]{64}$", tree).Lines(ctx)
	if err != nil && !gitcmd.SaidNo(err) {
		return nil, err
	}
	var paths []string
	for _, line := range distinct(lines) {
		if sum, found := strings.CutPrefix(line, "oid sha256:"); found {
			paths = append(paths, "lfs/objects/"+sum[:2]+"/"+sum[2:4]+"/"+sum)
		}
	}
	return largeFiles(repo.CommonDir, paths), nil
}

func largeFiles(gitDir string, paths []string) []extra {
	extras := extrasAmong(gitDir, paths)
	for i := range extras {
		extras[i].Large = true
	}
	return extras
}

// largeFileSettings switches Git LFS on, if it is installed. Otherwise its files stay pointers.
func largeFileSettings(ctx context.Context) []standin.Setting {
	if gitcmd.In(os.TempDir(), "lfs", "version").Run(ctx) != nil {
		return nil
	}
	return []standin.Setting{
		{Key: "filter.lfs.clean", Value: "git-lfs clean -- %f"},
		{Key: "filter.lfs.smudge", Value: "git-lfs smudge -- %f"},
		{Key: "filter.lfs.required", Value: "true"},
	}
}

// packedFile notes, for each large file, the count of the last parcel that held it.
const packedFile = "large.json"

// newLargeFiles lists what Git LFS has stored here, and the receiver does not have yet.
func (f *far) newLargeFiles(gitDir string, count int) ([]extra, error) {
	if !hasLargeFiles(gitDir) {
		return nil, nil
	}
	packed := map[string]int{}
	_ = readJSON(f.folder, packedFile, &packed) // without it, they are sent again
	for _, one := range f.given.Extras {
		packed[string(one.Path)] = -1
	}
	stored, _ := fs.Glob(os.DirFS(gitDir), "lfs/objects/*/*/*")
	var paths []string
	for _, path := range stored {
		// The count has gone up only if that parcel has arrived.
		if last, found := packed[path]; largeFilePath.MatchString(path) && (!found || last >= count) {
			packed[path] = count
			paths = append(paths, path)
		}
	}
	return largeFiles(gitDir, paths), writeJSON(f.folder, packedFile, packed)
}
