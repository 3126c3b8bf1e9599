package ops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/badbytes"
	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// maxFilePatch is how much of one file's patch [ReadFilePatch] returns.
const maxFilePatch = 1 << 20

// Ends are the two ends of a diff, by the ids that a review gave.
type Ends struct {
	Base, Tree string
	// First lists the files that are to come before the others.
	First []string
}

func (e Ends) check() error {
	if !isObjectID(e.Base) || !isObjectID(e.Tree) {
		return invalid("base and tree must be the ids that the review gave")
	}
	return nil
}

// isObjectID lets nothing through that git could take for a flag or a revision's name.
func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// OpenPatch starts git on a patch, which with binary has all that "git apply"
// needs. An error comes from reading it. Closing it early ends git.
func OpenPatch(ctx context.Context, c *Caller, ends Ends, binary bool) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		r, err := c.open(ctx, readers)
		if err = cmp.Or(err, ends.check()); err == nil {
			err = r.Repo.WritePatchInOrder(ctx, writer, ends.Base, ends.Tree, binary, ends.First)
		}
		writer.CloseWithError(err)
	}()
	return reader
}

// FilePatch is one file's patch, in whole lines.
type FilePatch struct {
	Text      []byte
	Truncated bool
}

// ReadFilePatch returns one file's patch, with that many lines around each change.
func ReadFilePatch(ctx context.Context, c *Caller, ends Ends, file FileChange, around int) (FilePatch, error) {
	r, err := c.open(ctx, readers)
	if err = cmp.Or(err, ends.check()); err != nil {
		return FilePatch{}, err
	}
	if !isFileName(file.Path) || file.OldPath != "" && !isFileName(file.OldPath) {
		return FilePatch{}, invalid("path and oldPath must be as the review gave them")
	}
	var patch FilePatch
	err = r.Repo.WriteFilePatch(ctx, (*boundedPatch)(&patch), ends.Base, ends.Tree, file, around)
	switch {
	case patch.Truncated:
		patch.Text = patch.Text[:bytes.LastIndexByte(patch.Text, '\n')+1]
		return patch, nil
	case errors.As(err, new(*gitops.Error)):
		return FilePatch{}, endsAreGone(err)
	}
	return patch, err
}

func endsAreGone(fromGit error) error {
	return state.Refuse("%v", fromGit).Because(errcode.NotFound).WithHint("read the review again")
}

func isFileName(path string) bool {
	// fs.ValidPath wants UTF-8, and git does not.
	return fs.ValidPath(badbytes.Spell(path)) && path != "." && !strings.Contains(path, "\x00")
}

// boundedPatch keeps the first maxFilePatch bytes, and then stops its writer.
type boundedPatch FilePatch

func (b *boundedPatch) Write(data []byte) (int, error) {
	room := maxFilePatch - len(b.Text)
	if len(data) <= room {
		b.Text = append(b.Text, data...)
		return len(data), nil
	}
	b.Text = append(b.Text, data[:room]...)
	b.Truncated = true
	return room, bytes.ErrTooLarge
}
