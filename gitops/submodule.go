package gitops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// PopulateSubmodules checks out the submodules, and theirs in turn. Each is
// cloned from its twin under source where that exists, which needs no network
// and brings unpushed commits along. It returns the paths that had no twin
// and could not be fetched. The shared git configuration is left as it is.
func (c *Checkout) PopulateSubmodules(ctx context.Context, source string) (missing []string, err error) {
	return populateSubmodules(ctx, c.Dir, source)
}

func populateSubmodules(ctx context.Context, dir, source string) (missing []string, err error) {
	if _, err := os.Lstat(filepath.Join(dir, ".gitmodules")); err != nil {
		return nil, nil
	}
	in := func(dir string, args ...string) *gitcmd.Command {
		return gitcmd.In(dir, args...).Setenv("GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1").Unhooked()
	}
	records, err := in(dir, "config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`).Records(ctx)
	if err != nil && !gitcmd.SaidNo(err) {
		return nil, err
	}
	for _, record := range records {
		key, path, _ := strings.Cut(record, "\n")
		prefix := strings.TrimSuffix(key, "path")
		sub := filepath.Join(dir, path)
		twin := filepath.Join(source, path)
		if info, err := os.Lstat(sub); !filepath.IsLocal(path) || err != nil || !info.IsDir() {
			continue // .gitmodules names something that the tree does not have
		}
		// It may also name a plain folder, or a repository at the far end of a link.
		entry, err := in(dir, "ls-files", "-z", "--format=%(objectmode) %(path)", "--", path).Output(ctx)
		if err != nil {
			return nil, err
		} else if entry != "160000 "+path+"\x00" {
			continue
		}

		update := in(dir, "submodule", "--quiet", "update", "--checkout", "--", path)
		update.Set(prefix+"active", "true")
		hasTwin := isRepository(twin)
		if hasTwin {
			update.Set(prefix+"url", twin).Config("protocol.file.allow=always")
		}
		err = update.Run(ctx)
		if hasTwin {
			if url, urlErr := in(twin, "config", "remote.origin.url").Line(ctx); urlErr == nil && isRepository(sub) {
				if err := in(sub, "config", "remote.origin.url", url).Run(ctx); err != nil {
					return nil, err
				}
				if err != nil { // the twin lacks the commit, so ask where it came from
					err = in(dir, "submodule", "--quiet", "update", "--checkout", "--", path).Run(ctx)
				}
			}
			if err != nil {
				return nil, fmt.Errorf("populate submodule %s: %w", path, err)
			}
		} else if err != nil || !isRepository(sub) {
			// A clone that lacks the commit stands at another, which would read as a change.
			_ = os.Remove(filepath.Join(sub, ".git"))
			missing = append(missing, path)
			continue
		}

		nested, err := populateSubmodules(ctx, sub, twin)
		if err != nil {
			return nil, err
		}
		for _, inner := range nested {
			missing = append(missing, path+"/"+inner)
		}
	}
	return missing, nil
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
