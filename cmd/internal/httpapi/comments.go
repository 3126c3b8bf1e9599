package httpapi

import (
	"strconv"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/internal/badbytes"
	"github.com/git-deckent/git-deckent/state"
)

func listComments(c *call) ([]state.Comment, error) {
	return ops.ListComments(c.ctx, c.caller, c.task())
}

type newComment struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty" jsonschema:"in the file as the tree has it, or 0 for the whole file"`
	Text string `json:"text"`
	Tree string `json:"tree,omitempty" jsonschema:"of the diff that was shown; by default, the work as it is now"`
	Base string `json:"base,omitempty" jsonschema:"of that diff, from which a deleted file is quoted"`
}

func addComment(c *call, body newComment) (state.Comment, error) {
	path := badbytes.Restore(body.Path)
	if body.Tree == "" && body.Base == "" {
		return ops.AddComment(c.ctx, c.caller, c.task(), path, body.Line, body.Text)
	}
	return ops.CommentOnDiff(c.ctx, c.caller, c.task(), ops.Ends{Base: body.Base, Tree: body.Tree}, path, body.Line, body.Text)
}

type sendRequest struct {
	Comments []int  `json:"comments" jsonschema:"the ids of the unsent comments that were shown"`
	Text     string `json:"text,omitempty"`
	Tree     string `json:"tree,omitempty" jsonschema:"with account, the work to mark as looked at"`
	Account  string `json:"account,omitempty"`
}

func sendComments(c *call, body sendRequest) (*ops.Task, error) {
	return ops.SendComments(c.ctx, c.caller, c.task(), body.Comments, body.Text, ops.Look{Tree: body.Tree, Account: body.Account})
}

func removeComment(c *call, _ nothing) (success, error) {
	number, err := strconv.Atoi(c.request.PathValue("comment"))
	if err != nil {
		return success{}, invalid("a comment is named by its number")
	}
	return success{true}, ops.RemoveComment(c.ctx, c.caller, c.task(), number)
}
