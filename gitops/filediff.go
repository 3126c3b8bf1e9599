package gitops

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
)

// WriteFilePatch streams the patch of one file between two trees or commits,
// with so many lines around each change. If a folder has taken the file's place,
// or lost it, the folder's files follow.
func (r *Repo) WriteFilePatch(ctx context.Context, w io.Writer, from, to string, file FileChange, around int) error {
	format := []string{"-p", fmt.Sprint("-U", around)}
	paths := []string{file.Path}
	if file.OldPath != "" {
		format = append(format, "--diff-filter=R")
		paths = append(paths, file.OldPath)
	}
	diff := r.diffTree(from, to, format...).Setenv("GIT_LITERAL_PATHSPECS=1")
	diff.Args(paths...)
	return diff.Stream(ctx, w)
}

// ChangeIDs gives each path that [Repo.Diff] lists an id, which differs
// whenever the content or mode of either side does.
func (r *Repo) ChangeIDs(ctx context.Context, from, to string) (map[string]string, error) {
	records, err := r.diffTree(from, to, "-z", "--raw").Records(ctx)
	ids := map[string]string{}
	for len(records) > 1 {
		size := 2
		if strings.Contains(records[0], " R") { // a rename has two paths
			size = min(3, len(records))
		}
		sum := sha256.Sum256([]byte(strings.Join(records[:size], "\x00")))
		ids[records[size-1]] = fmt.Sprintf("%x", sum[:8])
		records = records[size:]
	}
	return ids, err
}
