package cli

import (
	"context"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

func answerCommand() command {
	return command{
		name: "answer", group: groupAgents, args: "ID FIELD=TEXT...", least: 2, most: many,
		summary: "answer each field of a question",
		example: "answer 1-2 db=SQLite",
		run: func(ctx context.Context, c *ops.Caller, in *input, out *printer) error {
			answers := map[string]string{}
			for _, arg := range in.args[1:] {
				field, text, ok := strings.Cut(arg, "=")
				if _, repeated := answers[field]; !ok || repeated {
					return usage("%q is not FIELD=TEXT for a field of its own; 'git deckent inbox' shows the fields", arg)
				}
				answers[field] = text
			}
			return respond(ctx, c, out, in.args[0], state.Reply{Answers: answers})
		},
	}
}
