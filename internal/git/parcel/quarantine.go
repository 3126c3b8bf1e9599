package parcel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// maxListing bounds what git may print about a parcel. That is about 300,000 changed files.
const maxListing = 48 << 20

// refusal is a fault of the parcel, which asking again will not cure.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// admit checks a pack apart from the repository, and then takes its objects in. The trees and the commits must
// be whole, and made only of what the pack holds and what the far repository is known to have. files are the
// trees and commits that may be checked out.
func (a *arrival) admit(ctx context.Context, pack string, trees, commits, files []string) error {
	wanted := slices.Concat(trees, commits)
	if err := a.refs.DropObjects(); err != nil {
		return err
	}
	packed, err := a.indexPack(ctx, pack)
	if err != nil {
		return err
	}
	if err := errors.Join(a.checkKind(ctx, "tree", trees), a.checkKind(ctx, "commit", commits)); err != nil {
		return err
	}
	if err := a.checkOrigin(ctx, wanted, packed); err != nil {
		return err
	}
	for _, tree := range files {
		if err := a.checkSize(ctx, tree); err != nil {
			return err
		}
	}
	if len(packed) > 0 {
		if err := a.refs.TakeObjects(ctx, a.checkout); err != nil {
			return err
		}
	}
	a.known = distinct(a.known, wanted)
	return nil
}

// inQuarantine builds a command that writes objects only into the quarantine, and sees history end where it does over there.
func (a *arrival) inQuarantine(args ...string) *gitcmd.Command {
	return onObjects(a.checkout.Repo, args...).Config("core.multiPackIndex=false").
		Setenv("GIT_OBJECT_DIRECTORY="+filepath.Join(a.refs.Path(), "objects"), a.shallowFile, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOC_LIMIT=1g")
}

// lendObjects lets the quarantine read the repository's objects, or no longer.
func (a *arrival) lendObjects(lend bool) error {
	info := filepath.Join(a.refs.Path(), "objects", "info")
	if !lend {
		return os.RemoveAll(info)
	}
	own := filepath.Join(a.checkout.Repo.CommonDir, "objects")
	return errors.Join(os.MkdirAll(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(own+"\n"), 0o600))
}

// indexPack has git check each object, and returns their ids.
func (a *arrival) indexPack(ctx context.Context, path string) (map[string]bool, error) {
	pack, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer pack.Close()
	info, err := pack.Stat()
	if err := errors.Join(err, a.lendObjects(true)); err != nil || info.Size() == 0 {
		return nil, err
	}
	if _, err := ask(ctx, a.inQuarantine("index-pack", "--stdin", "--strict").Stdin(pack)); err != nil {
		return nil, err
	}
	if err := a.lendObjects(false); err != nil {
		return nil, err
	}
	lines, err := ask(ctx, a.inQuarantine("cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objectsize)"))
	if err != nil {
		return nil, err
	}
	packed := map[string]bool{}
	for _, line := range lines {
		id, _, _ := strings.Cut(line, " ")
		packed[id] = true
	}
	return packed, errors.Join(a.checkTotal(lines), a.lendObjects(true))
}

// checkTotal adds up lines that each have an id and a size.
func (a *arrival) checkTotal(lines []string) error {
	var total int64
	for _, line := range lines {
		_, text, _ := strings.Cut(line, " ")
		size, _ := strconv.ParseInt(text, 10, 64)
		total += size
		if total > a.limit {
			return refusal{tooLarge(a.limit)}
		}
	}
	return nil
}

// ask returns the lines that git prints about a parcel. If git objects to it, that is a refusal.
func ask(ctx context.Context, command *gitcmd.Command) ([]string, error) {
	out := &boundedBuffer{limit: maxListing}
	err := command.Stream(ctx, out)
	var failed *gitcmd.Error
	switch {
	case out.full:
		return nil, refuse("it has too many files; add what the build writes to .gitignore")
	case errors.As(err, &failed) && failed.Code > 0 && !strings.Contains(failed.Stderr, "No space left"):
		return nil, refuse("%s", plain(failed.Error()))
	}
	return gitcmd.SplitEnded(string(out.data), "\n"), err
}

// plain makes text from over there fit for one line of a message.
func plain(text string) string {
	const longest = 300
	quoted := strconv.Quote(text[:min(len(text), longest)])
	return quoted[1 : len(quoted)-1]
}
