package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func conversationCommands() []command { return []command{commentCommand(), compareCommand()} }

func commentCommand() command {
	return command{
		name: "comment", group: groupReview, args: "ID [FILE[:LINE] TEXT]", most: many,
		summary: "note a remark on a line of a task's work, or list the remarks",
		details: "FILE is a path as 'review' prints it. A TEXT of - is read from stdin.\n'reply ID --comments' sends the remarks to the agent.",
		example: `comment 1-2 src/auth.go:42 "This can be nil"`,
		flags:   []cli.Flag{&cli.IntFlag{Name: "remove", Usage: "forget the comment with this `NUMBER`", DefaultText: "none"}},
		run: func(s *session) error {
			removing := s.flags.IsSet("remove")
			switch {
			case removing && len(s.args) > 1:
				return usage("--remove and a new comment do not go together")
			case len(s.args) == 2:
				return usage("'comment' needs ID FILE:LINE TEXT, or only an ID to list the comments")
			}
			r, task, err := s.task()
			switch {
			case err != nil:
				return err
			case len(s.args) > 2:
				return s.addComment(r, task.ID)
			case removing:
				if err := r.RemoveComment(s.ctx, task.ID, s.flags.Int("remove")); err != nil {
					return err
				}
				s.progress("removed comment %d of task %s", s.flags.Int("remove"), task.ID)
			}
			comments, err := r.Comments(s.ctx, task.ID)
			if err != nil {
				return err
			}
			return s.result(comments, func() { s.showComments(task.ID, comments...) })
		},
	}
}

func (s *session) addComment(r *runner.Runner, id state.TaskID) error {
	file, line, err := splitPlace(s.args[1])
	if err != nil {
		return err
	}
	text, err := s.prompt(s.args[2:])
	if err != nil {
		return err
	}
	comment, err := r.Comment(s.ctx, id, file, line, text)
	if err != nil {
		return err
	}
	return s.result(comment, func() { s.showComments(id, comment) })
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

func (s *session) showComments(id state.TaskID, comments ...state.Comment) {
	if len(comments) == 0 {
		s.progress("task %s has no comments", id)
	}
	p := s.palette()
	for i, comment := range comments {
		if i > 0 {
			fmt.Fprintln(s.stdout)
		}
		place := term.QuotePath(comment.Path)
		if comment.Line > 0 {
			place += ":" + strconv.Itoa(comment.Line)
		}
		if comment.SentAt.IsZero() {
			s.say("comment %d on %s", comment.ID, styled(p.Bold(place)))
		} else {
			s.say("comment %d on %s (sent)", comment.ID, styled(p.Bold(place)))
		}
		for line := range strings.Lines(term.SafeBlock(comment.Excerpt)) {
			fmt.Fprintln(s.stdout, " ", p.Dim(strings.TrimSuffix(line, "\n")))
		}
		fmt.Fprintln(s.stdout, " ", strings.ReplaceAll(term.SafeBlock(comment.Text), "\n", "\n  "))
	}
	if slices.ContainsFunc(comments, func(c state.Comment) bool { return c.SentAt.IsZero() }) {
		s.hint("send what is new to the agent with 'git deckent reply %s --comments'", id)
	}
}
