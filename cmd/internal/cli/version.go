package cli

import (
	"context"

	"github.com/git-deckent/git-deckent/cmd/internal/install"
	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

func versionCommand() command {
	return command{
		name: "version", group: groupProgram,
		summary: "print the version, and the commit that it was built from",
		example: "version",
		run:     func(_ context.Context, _ *ops.Caller, _ *input, out *printer) error { return showVersion(out) },
	}
}

func showVersion(out *printer) error {
	build := install.Running()
	return out.result(build, func() { out.say("git-deckent %s", build) })
}
