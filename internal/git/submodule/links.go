package submodule

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

const (
	gitlinkMode = "160000"
	modulesFile = ".gitmodules"
)

// Link is a gitlink: an entry of a tree that names another repository's commit.
type Link struct {
	Path   string
	Commit string
	// Name and URL come from .gitmodules. A nested repository has neither.
	Name, URL string
}

// Same reports whether both name the same commit at the same path.
func (l Link) Same(other Link) bool { return l.Path == other.Path && l.Commit == other.Commit }

// Entry returns the link as a tree holds it.
func (l Link) Entry() objects.Entry { return objects.Entry{Mode: gitlinkMode, ID: l.Commit} }

// Links lists the gitlinks in a commit or tree.
func (c Clone) Links(ctx context.Context, tree string) ([]Link, error) {
	// With -d, git leaves out the files, which are most of the tree.
	records, err := c.git("ls-tree", "-r", "-d", "-z", "--full-tree", tree).Records(ctx)
	if err != nil {
		return nil, err
	}
	var links []Link
	for _, record := range records {
		entry, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(entry) // mode, type, id
		if len(fields) == 3 && fields[0] == gitlinkMode {
			links = append(links, Link{Path: path, Commit: fields[2]})
		}
	}
	return c.Describe(ctx, tree, links)
}

// Changed lists the gitlinks that are new or different in the tree to.
func (c Clone) Changed(ctx context.Context, from, to string) ([]Link, error) {
	records, err := c.diff().Args(from, to, "--").Records(ctx)
	if err != nil {
		return nil, err
	}
	return c.readDiff(ctx, to, records)
}

// Introduced lists the gitlinks that some commits add or change, newest first.
// The commits are chosen by arguments of "git rev-list".
func (c Clone) Introduced(ctx context.Context, revisions ...string) ([]Link, error) {
	commits, err := c.git("rev-list", "--topo-order", "--ignore-missing").Args(revisions...).Args("--").Output(ctx)
	if err != nil || commits == "" {
		return nil, err
	}
	// With -c, a merge shows only what none of its parents has.
	records, err := c.diff().Args("--stdin", "--root", "-c").Input(commits).Records(ctx)
	if err != nil {
		return nil, err
	}
	return c.readDiff(ctx, "", records)
}

func (c Clone) diff() *gitcmd.Command {
	return c.git("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
}

// readDiff picks the gitlinks out of a raw diff. They belong to tree, until a
// record names a commit.
func (c Clone) readDiff(ctx context.Context, tree string, records []string) ([]Link, error) {
	var links []Link
	for len(records) > 1 {
		// A change has a colon for each parent, then the modes, then the ids. The result's come last.
		change := strings.TrimLeft(records[0], ":")
		parents := len(records[0]) - len(change)
		if parents == 0 {
			tree = records[0]
			records = records[1:]
			continue
		}
		fields := strings.Fields(change)
		path := records[1]
		records = records[2:]
		if len(fields) <= 2*parents+1 || fields[parents] != gitlinkMode {
			continue
		}
		described, err := c.Describe(ctx, tree, []Link{{Path: path, Commit: fields[2*parents+1]}})
		if err != nil {
			return nil, err
		}
		links = append(links, described...)
	}
	return links, nil
}

// Describe fills in the links that have no name from the tree's .gitmodules.
func (c Clone) Describe(ctx context.Context, tree string, links []Link) ([]Link, error) {
	if !slices.ContainsFunc(links, func(link Link) bool { return link.Name == "" }) {
		return links, nil
	}
	// Git answers "no" if the file is missing or cannot be parsed.
	records, err := c.git("config", "--blob", tree+":"+modulesFile, "-z", "--get-regexp", `^submodule\..*\.(path|url)$`).Records(ctx)
	if err != nil && !gitcmd.SaidNo(err) {
		return nil, err
	}
	nameAt := map[string]string{}
	urlOf := map[string]string{}
	for _, record := range records {
		key, value, _ := strings.Cut(strings.TrimPrefix(record, "submodule."), "\n")
		name, isPath := strings.CutSuffix(key, ".path")
		if isPath {
			nameAt[value] = name
		} else {
			urlOf[strings.TrimSuffix(key, ".url")] = value
		}
	}
	described := slices.Clone(links)
	for i, link := range described {
		name := nameAt[link.Path]
		if link.Name == "" && usableName(name) && urlOf[name] != "" {
			described[i].Name = name
			described[i].URL = urlOf[name]
		}
	}
	return described, nil
}

// usableName refuses, as git does, a name that would lead out of the folder "modules".
func usableName(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	return filepath.IsLocal(name) && filepath.Clean(name) != "." && !slices.Contains(parts, "..")
}

// Inner lists the gitlinks that a commit of a submodule brings along. Those of
// fresh were set by commits that no remote has. The others are in the commit's
// own tree, and came from a remote.
func (c Clone) Inner(ctx context.Context, commit string) (fresh, others []Link, err error) {
	fresh, err = c.Introduced(ctx, commit, "--not", "--remotes")
	if err != nil {
		return nil, nil, err
	}
	fresh, err = c.Describe(ctx, commit, fresh)
	if err != nil {
		return nil, nil, err
	}
	others, err = c.Links(ctx, commit)
	others = slices.DeleteFunc(others, func(link Link) bool { return slices.ContainsFunc(fresh, link.Same) })
	return fresh, others, err
}
