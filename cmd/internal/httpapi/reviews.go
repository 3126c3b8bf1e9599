package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"net/http"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/diffview"
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// maxPatch is how much of one file's patch is shown.
const maxPatch = 1 << 20

type reviewReply struct {
	*runner.Review
	Files []reviewedFile `json:"files"`
}

type reviewedFile struct {
	review.File
	ID string `json:"id" jsonschema:"changes whenever the file's diff does"`
}

func getReview(c *call) (*reviewReply, error) {
	since := c.query("since")
	if since != "" && since != "last" {
		return nil, invalid("since must be \"last\", or left out")
	}
	work, err := c.runner.Review(c.ctx, c.task, runner.ReviewOptions{SinceLast: since != ""})
	if err != nil {
		return nil, err
	}
	ids, err := c.runner.Repo.ChangeIDs(c.ctx, work.Base, work.Tree)
	reply := &reviewReply{work, make([]reviewedFile, len(work.Files))}
	for i, file := range work.Files {
		reply.Files[i] = reviewedFile{file, ids[file.Path]}
	}
	return reply, err
}

type seenRequest struct {
	Tree string `json:"tree"`
}

type seenReply struct {
	Seen bool `json:"seen"`
}

func markSeen(c *call, body seenRequest) (seenReply, error) {
	if !isObjectID(body.Tree) {
		return seenReply{}, invalid("tree must be the id that the review gave")
	}
	work, err := c.runner.Review(c.ctx, c.task, runner.ReviewOptions{})
	if err != nil || work.Tree != body.Tree {
		return seenReply{}, err
	}
	return seenReply{true}, c.runner.MarkSeen(c.ctx, work)
}

// isObjectID lets nothing through that git could take for a flag or a revision's name.
func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

type fileDiff struct {
	Path      string `json:"path"`
	Truncated bool   `json:"truncated"`
	diffview.File
}

func getDiff(c *call) (*fileDiff, error) {
	base := c.query("base")
	tree := c.query("tree")
	file := gitops.FileChange{Path: c.query("path"), OldPath: c.query("oldPath")}
	around, err := strconv.ParseUint(cmp.Or(c.query("context"), "3"), 10, 30)
	switch {
	case err != nil:
		return nil, invalid("context must be a number of lines")
	case !isObjectID(base) || !isObjectID(tree):
		return nil, invalid("base and tree must be the ids that the review gave")
	case !isFileName(file.Path) || file.OldPath != "" && !isFileName(file.OldPath):
		return nil, invalid("path and oldPath must be as the review gave them")
	}
	var patch boundedBuffer
	err = c.runner.Repo.WriteFilePatch(c.ctx, &patch, base, tree, file, int(around))
	if failed := new(gitops.Error); !patch.full && errors.As(err, &failed) {
		return nil, fail(http.StatusNotFound, "%v", err).hint("read the review again")
	} else if !patch.full && err != nil {
		return nil, err
	}
	whole := patch.data[:bytes.LastIndexByte(patch.data, '\n')+1]
	return &fileDiff{file.Path, patch.full, diffview.Parse(whole)}, nil
}

func isFileName(path string) bool {
	return fs.ValidPath(path) && path != "." && !strings.Contains(path, "\x00")
}

// boundedBuffer keeps the first maxPatch bytes, and then stops its writer.
type boundedBuffer struct {
	data []byte
	full bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	n := min(len(p), maxPatch-len(b.data))
	b.data = append(b.data, p[:n]...)
	b.full = n < len(p)
	if b.full {
		return n, bytes.ErrTooLarge
	}
	return n, nil
}

func listComments(c *call) ([]state.Comment, error) { return c.runner.Comments(c.ctx, c.task.ID) }

type newComment struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty" jsonschema:"in the file as it is now, or 0 for the whole file"`
	Text string `json:"text"`
}

func addComment(c *call, body newComment) (state.Comment, error) {
	comment, err := c.runner.Comment(c.ctx, c.task.ID, body.Path, body.Line, body.Text)
	return comment, blame(err)
}

func removeComment(c *call, _ nothing) (success, error) {
	number, err := strconv.Atoi(c.request.PathValue("comment"))
	if err != nil {
		return success{}, invalid("a comment is named by its number")
	}
	return success{true}, c.runner.RemoveComment(c.ctx, c.task.ID, number)
}

func compareRivals(c *call) (*runner.Comparison, error) { return c.runner.Compare(c.ctx, c.task.ID) }

func listConflicts(c *call) ([]review.Conflict, error) {
	conflicts, err := c.conflicts.read(c, c.runner.Conflicts)
	return state.OrEmpty(conflicts), err
}
