package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/cmd/internal/tui"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

func inboxCommand() command {
	return command{
		name: "inbox", group: groupAgents,
		summary: "list the approvals and questions that wait for you",
		example: "inbox",
		run: func(s *session) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			requests, err := r.Inbox()
			if err != nil {
				return err
			}
			return s.result(requests, func() {
				if len(requests) == 0 {
					s.progress("nothing is waiting for you")
					return
				}
				for _, request := range requests {
					s.showRequest(s.stdout, s.palette(), request)
				}
				s.hintReply(requests[0])
			})
		},
	}
}

// showRequest never shortens a command: the user must see all that they approve.
func (s *session) showRequest(w io.Writer, p term.Palette, request state.Request) {
	fmt.Fprintln(w, p.Bold(request.ID), p.Yellow(s.text("%v", request.Kind)), strings.ReplaceAll(term.SafeBlock(request.Summary), "\n", "\n    "))
	if request.Reason != "" {
		fmt.Fprintln(w, p.Dim(s.text("    because: %s", request.Reason)))
	}
	if request.Dir != "" {
		fmt.Fprintln(w, p.Dim(s.text("    in: %s", request.Dir)))
	}
	for _, field := range request.Questions {
		fmt.Fprintln(w, s.text("    %s: %s", field.ID, field.Text))
		for i, option := range field.Options {
			fmt.Fprintln(w, s.text("      %d. %s", i+1, option))
		}
	}
}

func (s *session) hintReply(request state.Request) {
	if request.Kind == state.Approval {
		s.hint("type 'git deckent approve %s' or 'git deckent reject %[1]s'", request.ID)
		return
	}
	form := make([]string, len(request.Questions))
	for i, field := range request.Questions {
		form[i] = term.ShellQuote(field.ID) + "=TEXT"
	}
	s.hint("type 'git deckent answer %s %s'", request.ID, strings.Join(form, " "))
}

func approveCommand() command {
	return command{
		name: "approve", group: groupAgents, args: "ID", least: 1, most: 1,
		summary: "approve a request, named by its id or by its task's",
		example: "approve 1-2",
		run:     func(s *session) error { return s.respond(state.Reply{Approved: true}) },
	}
}

func rejectCommand() command {
	return command{
		name: "reject", group: groupAgents, args: "ID", least: 1, most: 1,
		summary: "reject a request, named by its id or by its task's",
		example: "reject 1-2",
		run:     func(s *session) error { return s.respond(state.Reply{}) },
	}
}

func answerCommand() command {
	return command{
		name: "answer", group: groupAgents, args: "ID FIELD=TEXT...", least: 2, most: many,
		summary: "answer each field of a question",
		example: "answer 1-2 db=SQLite",
		run: func(s *session) error {
			answers := map[string]string{}
			for _, arg := range s.args[1:] {
				field, text, ok := strings.Cut(arg, "=")
				if _, repeated := answers[field]; !ok || repeated {
					return usage("%q is not FIELD=TEXT for a field of its own; 'git deckent inbox' shows the fields", arg)
				}
				answers[field] = text
			}
			return s.respond(state.Reply{Answers: answers})
		},
	}
}

func (s *session) respond(reply state.Reply) error {
	r, err := s.open()
	if err != nil {
		return err
	}
	request, err := r.FindRequest(s.args[0])
	if err == nil {
		request, err = r.Respond(s.ctx, request, reply)
	}
	if err != nil {
		return err
	}
	return s.result(request, func() { s.say("%s", styled(s.requestText(term.Palette{}, &request))) })
}

// attend puts a request to the user in place if there is a terminal, and
// otherwise says how to reply. A reply from elsewhere ends the prompt.
func (s *session) attend(r *runner.Runner, request state.Request) {
	if !s.interactive() {
		s.hintReply(request)
		return
	}
	ctx, stop := r.WhilePending(s.ctx, request)
	defer stop()
	if ctx.Err() != nil {
		return
	}
	s.showRequest(s.stderr, s.errPalette(), request)
	for ctx.Err() == nil {
		reply, given := s.readReply(ctx, request)
		if !given {
			fmt.Fprintln(s.stderr)
			return
		}
		_, err := r.Respond(s.ctx, request, reply)
		if err == nil {
			return
		}
		s.report(err)
	}
}

func (s *session) readReply(ctx context.Context, request state.Request) (reply state.Reply, given bool) {
	if request.Kind == state.Approval {
		for {
			switch line, given := s.ask(ctx, "Approve? [y/n]"); {
			case !given, line == "n", line == "N", line == "no":
				return reply, given
			case isYes(line):
				return state.Reply{Approved: true}, true
			}
		}
	}
	reply.Answers = map[string]string{}
	for _, field := range request.Questions {
		line, given := s.ask(ctx, "%s:", field.ID)
		if !given {
			return reply, false
		}
		reply.Answers[field.ID] = tui.Choose(field, line)
	}
	return reply, true
}
