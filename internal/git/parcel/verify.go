package parcel

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// The most of each that a parcel may list.
const (
	maxUnsaved  = 1000
	maxRefFiles = 5000
	maxCommits  = 5000
	maxLarge    = 100_000
)

// checkForm refuses a description whose words could be taken for anything else, such as an option or a ref.
func (back *returning) checkForm(like string) error {
	if len(back.Unsaved) > maxUnsaved || len(back.Refs) > maxRefFiles || len(back.Large) > maxLarge || back.LogSize < 0 {
		return errors.New("its description is too long")
	}
	ids := append(back.trees(), back.Files)
	if !back.Broken {
		ids = append(ids, back.Index.Tree)
	}
	for _, one := range back.Large {
		if !largeFilePath.MatchString(string(one.Path)) || one.Link != "" {
			return refuse("%s is no file of Git LFS", plain(string(one.Path)))
		}
	}
	return checkIDs(ids, like)
}

func checkIDs(ids []string, like string) error {
	for _, id := range ids {
		if raw, err := hex.DecodeString(id); err != nil || len(id) != len(like) || hex.EncodeToString(raw) != id {
			return refuse("%s is no object's id", plain(id))
		}
	}
	return nil
}

func (a *arrival) checkKind(ctx context.Context, kind string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	kinds, err := ask(ctx, a.inQuarantine("cat-file", "--batch-check=%(objecttype)").Input(gitcmd.JoinEnded(ids, "\n")))
	if i := slices.IndexFunc(kinds, func(found string) bool { return found != kind }); i >= 0 {
		return refuse("it names %s, which is no %s that it holds", ids[i], kind)
	}
	return err
}

// checkOrigin keeps a parcel from bringing in other work of this repository by merely naming it.
func (a *arrival) checkOrigin(ctx context.Context, wanted []string, packed map[string]bool) error {
	walk := func(wanted, had []string) ([]string, error) {
		return ask(ctx, a.inQuarantine("rev-list", "--objects", "--no-object-names", "--stdin").Input(revisions(wanted, had)))
	}
	reached, err := walk(wanted, a.known)
	named := slices.DeleteFunc(reached, func(id string) bool { return packed[id] })
	if err != nil || len(named) == 0 {
		return err
	}
	// That walk is quick because it overlooks some of what is known.
	known, err := walk(a.known, nil)
	if err != nil {
		return err
	}
	slices.Sort(known)
	for _, id := range named {
		if _, found := slices.BinarySearch(known, id); !found {
			return refuse("it names the object %s, which it neither holds nor was given", id)
		}
	}
	return nil
}

// checkSize refuses a tree that repeats a few objects until they would fill the disk.
func (a *arrival) checkSize(ctx context.Context, tree string) error {
	if tree == a.record.Files {
		return nil
	}
	changes, err := ask(ctx, a.inQuarantine("diff-tree", "-r", "-t", "--raw", "--no-abbrev", "--no-renames", a.record.Files, tree, "--"))
	var files []string
	for _, change := range changes {
		if fields := strings.Fields(change); strings.HasPrefix(fields[1], "1") { // two modes, two ids, a letter
			files = append(files, fields[3])
		}
	}
	if err != nil || len(files) == 0 {
		return err
	}
	sizes, err := ask(ctx, a.inQuarantine("cat-file", "--batch-check=%(objectname) %(objectsize)").Input(gitcmd.JoinEnded(files, "\n")))
	return errors.Join(err, a.checkTotal(sizes))
}
