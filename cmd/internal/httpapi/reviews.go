package httpapi

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/diffview"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/internal/badbytes"
	"github.com/git-deckent/git-deckent/state"
)

func reviewRoutes() []Route {
	return []Route{
		get("/api/tasks/{task}/review", "A task's work, or what is new since the last look", getReview).taking("since"),
		post("/api/tasks/{task}/seen", "Mark the work as looked at, if it still has that tree and account", markSeen),
		get("/api/tasks/{task}/diff", "One file's diff", getDiff).taking("base", "tree", "path", "oldPath", "context"),
		get("/api/tasks/{task}/comments", "The review comments", listComments),
		post("/api/tasks/{task}/comments", "Comment on a line", addComment).answering(http.StatusCreated),
		post("/api/tasks/{task}/comments/send", "Send the unsent comments, if they are still those that were shown", sendComments),
		post("/api/tasks/{task}/comments/{comment}/remove", "Forget a comment", removeComment),
	}
}

type reviewReply struct {
	*ops.Review
	Files    []reviewedFile  `json:"files"`
	Accounts []state.Account `json:"accounts" jsonschema:"what the worker said in each turn, oldest first"`
	Account  string          `json:"account" jsonschema:"changes whenever the accounts, the commit message or a commit's message do"`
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
	return replyOfReview(c, work)
}

// replyOfReview needs a review that has its report.
func replyOfReview(c *call, work *ops.Review) (*reviewReply, error) {
	ids, err := ops.ChangeIDs(c.ctx, c.caller, work)
	reply := &reviewReply{
		Review:   work.Spelled(),
		Files:    make([]reviewedFile, len(work.Files)),
		Accounts: state.OrEmpty(state.AccountsOf(work.Task.Runs)),
		Account:  work.AccountID(),
	}
	for i, file := range work.Files {
		reply.Files[i] = reviewedFile{reply.Review.Files[i], ids[file.Path]}
	}
	return reply, err
}

type seenRequest struct {
	Tree    string `json:"tree"`
	Account string `json:"account,omitempty" jsonschema:"as the review gave it"`
}

type seenReply struct {
	Seen bool `json:"seen"`
}

func markSeen(c *call, body seenRequest) (seenReply, error) {
	seen, err := ops.MarkLookSeen(c.ctx, c.caller, c.task(), ops.Look(body))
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
	file := ops.FileChange{Path: badbytes.Restore(c.query("path")), OldPath: badbytes.Restore(c.query("oldPath"))}
	patch, err := ops.ReadFilePatch(c.ctx, c.caller, ops.Ends{Base: c.query("base"), Tree: c.query("tree")}, file, int(around))
	return &fileDiff{badbytes.Spell(file.Path), patch.Truncated, diffview.Parse(patch.Text)}, err
}
