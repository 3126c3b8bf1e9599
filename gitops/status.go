package gitops

import (
	"context"
	"strings"
)

// status is what "git status --porcelain=v2" says of a checkout.
type status struct {
	head    string
	branch  string
	staged  bool
	entries []statusEntry
	ignored []string
	// unreadable lists the folders that git could not look into.
	unreadable []string
}

type statusEntry struct {
	path string
	// onDisk is how the file differs from the index: '.' not at all, 'D'
	// deleted, '?' untracked, 'U' unmerged, anything else edited.
	onDisk byte
	// staged is true if the index differs from HEAD at this path.
	staged bool
	// dirtyInside marks a submodule with uncommitted changes of its own.
	dirtyInside bool
	// submodule is true if the index has one at this path.
	submodule bool
}

func (x *privateIndex) status(ctx context.Context, more ...string) (status, error) {
	args := []string{
		"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=none",
	}
	ask := x.git(append(args, more...)...).Setenv("GIT_LITERAL_PATHSPECS=1").
		Config("status.showUntrackedFiles=all") // for submodules, which the option does not reach
	records, err := ask.Records(ctx)
	found := parseStatus(records)
	for line := range strings.Lines(ask.Stderr()) {
		if rest, ok := strings.CutPrefix(line, "warning: could not open directory '"); ok {
			if folder, _, denied := strings.Cut(rest, "/': Permission denied"); denied {
				found.unreadable = append(found.unreadable, folder)
			}
		}
	}
	return found, err
}

func parseStatus(records []string) status {
	var s status
	for _, record := range records {
		kind, rest, _ := strings.Cut(record, " ")
		switch kind {
		case "#":
			if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
				s.head = id
			} else if name, ok := strings.CutPrefix(rest, "branch.head "); ok && name != "(detached)" {
				s.branch = name
			}
		case "!":
			s.ignored = append(s.ignored, rest)
		case "?":
			s.entries = append(s.entries, statusEntry{path: rest, onDisk: '?'})
		case "u":
			if f := strings.SplitN(rest, " ", 10); len(f) == 10 {
				s.staged = true
				s.entries = append(s.entries, statusEntry{path: f[9], onDisk: 'U', submodule: strings.HasPrefix(f[1], "S")})
			}
		case "1":
			if f := strings.SplitN(rest, " ", 8); len(f) == 8 && len(f[0]) == 2 && len(f[1]) == 4 {
				// ".A" is an intent to add, which lives in the index alone.
				staged := f[0][0] != '.' || f[0][1] == 'A'
				s.staged = s.staged || staged
				s.entries = append(s.entries, statusEntry{
					path: f[7], onDisk: f[0][1], staged: staged, dirtyInside: f[1][2:] != "..", submodule: f[3] == "160000",
				})
			}
		}
	}
	return s
}
