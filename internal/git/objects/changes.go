package objects

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

// Change is how one file differs between two trees.
type Change struct {
	// OldPath differs from Path only for a rename.
	OldPath, Path string
	Old, New      Entry
}

// Changes lists the paths that differ between two trees or commits.
func (s Store) Changes(ctx context.Context, from, to string) ([]Change, error) {
	return s.changes(ctx, from, to, "--no-renames")
}

// ChangesWithRenames is [Store.Changes] that finds renames as a merge does.
func (s Store) ChangesWithRenames(ctx context.Context, from, to string) ([]Change, error) {
	return s.changes(ctx, from, to, "-M", "-l7000")
}

func (s Store) changes(ctx context.Context, from, to string, options ...string) ([]Change, error) {
	records, err := s.git("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=none").
		Args(options...).Args(from, to, "--").Records(ctx)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for len(records) >= 2 {
		change, status := ParseRaw(records[0], records[1])
		records = records[2:]
		if strings.HasPrefix(status, "R") {
			change.Path = records[0]
			records = records[1:]
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// ParseRaw reads a record of a raw diff, and the path that follows it. It also returns git's letter.
func ParseRaw(record, path string) (change Change, status string) {
	fields := strings.Fields(strings.TrimPrefix(record, ":")) // two modes, two ids, a letter
	return Change{OldPath: path, Path: path, Old: rawEntry(fields[0], fields[2]), New: rawEntry(fields[1], fields[3])}, fields[4]
}

func rawEntry(mode, id string) Entry {
	if mode == "000000" {
		return Entry{}
	}
	return Entry{Mode: mode, ID: id}
}

// Span is the lines from Start up to End, counted from 0. An empty one is a place between lines.
type Span struct {
	Start, End int
}

// Hunk is a run of lines that differs between two files.
type Hunk struct {
	Old, New Span
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// Hunks compares two files by lines.
func (s Store) Hunks(ctx context.Context, from, to Entry) ([]Hunk, error) {
	patch, err := s.git("diff", "--text", "--no-ext-diff", "--no-textconv", "--no-color", "--histogram",
		"--unified=0", "--inter-hunk-context=0", from.ID, to.ID).Output(ctx)
	var hunks []Hunk
	for _, header := range hunkHeader.FindAllStringSubmatch(patch, -1) {
		hunks = append(hunks, Hunk{Old: spanOf(header[1], header[2]), New: spanOf(header[3], header[4])})
	}
	return hunks, err
}

// spanOf reads one side of a hunk's header. An empty side names the line before it.
func spanOf(line, count string) Span {
	first, _ := strconv.Atoi(line)
	if count == "" {
		return Span{Start: first - 1, End: first}
	}
	length, _ := strconv.Atoi(count)
	if length == 0 {
		return Span{Start: first, End: first}
	}
	return Span{Start: first - 1, End: first - 1 + length}
}
