package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/show"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

func commentCommand() command {
	return command{
		name: "comment", group: groupReview, args: "ID [FILE[:LINE] TEXT]", most: many, run: runComment,
		summary: "note a remark on a line of a task's work, or list the remarks",
		details: "FILE is a path as 'review' prints it. A TEXT of - is read from stdin.\n'reply ID --comments' sends the remarks to the agent.",
		example: `comment 1-2 src/auth.go:42 "This can be nil"`,
		flags: []cli.Flag{
			&cli.IntFlag{Name: "remove", Aliases: []string{"dismiss"}, Usage: "forget the comment, or dismiss the reviewer's finding, with this `NUMBER`", DefaultText: "none"},
		},
	}
}

func runComment(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
	removing := in.flags.IsSet("remove")
	switch {
	case removing && len(in.args) > 1:
		return usage("--remove and a new comment do not go together")
	case len(in.args) == 2:
		return usage("'comment' needs ID FILE:LINE TEXT, or only an ID to list the comments")
	}
	task, err := ops.GetRecord(ctx, c, in.task())
	switch {
	case err != nil:
		return err
	case len(in.args) > 2:
		return addComment(ctx, c, in, out, task)
	case removing:
		if err := ops.RemoveComment(ctx, c, in.task(), in.flags.Int("remove")); err != nil {
			return err
		}
		out.progress("removed comment %d of task %s", in.flags.Int("remove"), task.ID)
		if now, err := ops.GetRecord(ctx, c, in.task()); err == nil && now.Verdict != task.Verdict {
			out.progress("no blocker is left, so the verdict of task %s is %s", task.ID, now.Verdict)
		}
	}
	comments, err := ops.ListComments(ctx, c, in.task())
	if err != nil {
		return err
	}
	return out.result(comments, func() { printComments(out, task, comments...) })
}

func addComment(ctx context.Context, c *ops.Caller, in *input, out *printer, task *ops.Task) error {
	file, line, err := splitPlace(in.args[1])
	if err != nil {
		return err
	}
	text, err := in.prose(in.args[2:])
	if err != nil {
		return err
	}
	comment, err := ops.AddComment(ctx, c, in.task(), file, line, text)
	if err != nil {
		return err
	}
	return out.result(comment, func() { printComments(out, task, comment) })
}

// splitPlace reads FILE or FILE:LINE, also with the colon that grep prints after it.
func splitPlace(place string) (file string, line int, err error) {
	place = strings.TrimSuffix(place, ":")
	colon := strings.LastIndex(place, ":")
	if colon < 0 || strings.Trim(place[colon+1:], "0123456789-,") != "" {
		return place, 0, nil
	}
	line, err = strconv.Atoi(place[colon+1:])
	if err != nil || line < 1 {
		return "", 0, usage("the LINE in %q must be one number, from 1 up", place)
	}
	return place[:colon], line, nil
}

func printComments(out *printer, task *ops.Task, comments ...state.Comment) {
	if len(comments) == 0 {
		out.progress("task %s has no comments", task.ID)
	}
	style := out.style()
	for i, comment := range comments {
		if i > 0 {
			out.say("")
		}
		out.print(commentHeading(style, comment) + "\n")
		for line := range strings.Lines(term.SafeBlock(comment.Excerpt)) {
			out.print("  " + style.Dim(strings.TrimSuffix(line, "\n")) + "\n")
		}
		out.print("  " + strings.ReplaceAll(term.SafeBlock(comment.Text), "\n", "\n  ") + "\n")
	}
	if task.Can(ops.ActionReply) && slices.ContainsFunc(comments, func(comment state.Comment) bool { return comment.SentAt.IsZero() && !comment.Fixed }) {
		out.hint("send what is new to the agent with 'git deckent reply %s --comments'", task.ID)
	}
	if i := slices.IndexFunc(comments, func(comment state.Comment) bool { return comment.Severity == state.SeverityBlocker && !comment.Fixed }); i >= 0 {
		out.hint("if a finding is wrong, dismiss it with 'git deckent comment %s --dismiss %d'", task.ID, comments[i].ID)
	}
}

func commentHeading(s show.Style, comment state.Comment) string {
	place := show.Styled(s.Bold(show.Place(comment.Path, comment.Line)))
	heading := s.Text("comment %d on %s", comment.ID, place)
	switch comment.Severity {
	case state.SeverityBlocker:
		heading += s.Text(", a blocker from %s", comment.Author)
	case state.SeverityNote:
		heading += s.Text(", a note from %s", comment.Author)
	}
	switch {
	case comment.Fixed:
		heading += s.Text(" (fixed)")
	case !comment.SentAt.IsZero():
		heading += s.Text(" (sent)")
	}
	return heading
}
