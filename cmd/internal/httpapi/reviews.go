package httpapi

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/diffview"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func reviewRoutes() []Route {
	return []Route{
		get("/api/tasks/{task}/review", "A task's work, or what is new since the last look", getReview).taking("since"),
		post("/api/tasks/{task}/seen", "Mark the work as looked at, if it still has that tree", markSeen),
		get("/api/tasks/{task}/diff", "One file's diff", getDiff).taking("base", "tree", "path", "oldPath", "context"),
		get("/api/tasks/{task}/comments", "The review comments", listComments),
		post("/api/tasks/{task}/comments", "Comment on a line", addComment).answering(http.StatusCreated),
		post("/api/tasks/{task}/comments/{comment}/remove", "Forget a comment", removeComment),
	}
}

type reviewReply struct {
	*ops.Review
	Files []reviewedFile `json:"files"`
}

type reviewedFile struct {
	ops.ReviewedFile
	ID string `json:"id" jsonschema:"changes whenever the file's diff does"`
}

func getReview(c *call) (*reviewReply, error) {
	since := c.query("since")
	if since != "" && since != "last" {
		return nil, invalid("since must be \"last\", or left out")
	}
	work, err := ops.ReviewTask(c.ctx, c.caller, c.task(), ops.ReviewOptions{SinceLast: since != ""})
	if err != nil {
		return nil, err
	}
	ids, err := ops.ChangeIDs(c.ctx, c.caller, work)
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
	seen, err := ops.MarkTreeSeen(c.ctx, c.caller, c.task(), body.Tree)
	return seenReply{seen}, err
}

type fileDiff struct {
	Path      string `json:"path"`
	Truncated bool   `json:"truncated"`
	diffview.File
}

func getDiff(c *call) (*fileDiff, error) {
	if _, err := ops.GetRecord(c.ctx, c.caller, c.task()); err != nil {
		return nil, err
	}
	around, err := strconv.ParseUint(cmp.Or(c.query("context"), "3"), 10, 30)
	if err != nil {
		return nil, invalid("context must be a number of lines")
	}
	file := ops.FileChange{Path: c.query("path"), OldPath: c.query("oldPath")}
	patch, err := ops.ReadFilePatch(c.ctx, c.caller, ops.Ends{Base: c.query("base"), Tree: c.query("tree")}, file, int(around))
	return &fileDiff{file.Path, patch.Truncated, diffview.Parse(patch.Text)}, err
}

func listComments(c *call) ([]state.Comment, error) {
	return ops.ListComments(c.ctx, c.caller, c.task())
}

type newComment struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty" jsonschema:"in the file as it is now, or 0 for the whole file"`
	Text string `json:"text"`
}

func addComment(c *call, body newComment) (state.Comment, error) {
	return ops.AddComment(c.ctx, c.caller, c.task(), body.Path, body.Line, body.Text)
}

func removeComment(c *call, _ nothing) (success, error) {
	number, err := strconv.Atoi(c.request.PathValue("comment"))
	if err != nil {
		return success{}, invalid("a comment is named by its number")
	}
	return success{true}, ops.RemoveComment(c.ctx, c.caller, c.task(), number)
}
