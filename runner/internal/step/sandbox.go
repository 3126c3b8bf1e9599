package step

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/sharedgit"
	"github.com/git-deckent/git-deckent/internal/git/standin"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox"
)

// Enclose has all that the shell starts from now on run in the sandbox.
func (s *Shell) Enclose(box *sandbox.Sandbox) {
	box.Warn = func(text string) { s.Warn(text) }
	s.Local().Launcher.Sandbox = box
}

// WithHooks returns a context in which the user's git hooks run where the shell's commands do.
func (s *Shell) WithHooks(ctx context.Context) context.Context {
	s = s.Local()
	if s.Launcher.Sandbox == nil || !sharedgit.MayHaveHook(ctx, s.repo, s.home, "") {
		return ctx
	}
	return standin.WithSandbox(ctx, s.runHooked)
}

func (s *Shell) runHooked(ctx context.Context, command standin.Hooked) error {
	var output bytes.Buffer
	exit, err := s.Launcher.Run(ctx, launch.Request{
		Purpose: launch.Hook, Argv: command.Argv, Dir: command.Dir, Env: command.Env, Guest: sandbox.Guest{Commits: true},
		Stdin: command.Stdin, Stdout: &output, Stderr: &output,
	})
	if err != nil || exit.OK() {
		return err
	}
	return fmt.Errorf("git, in the sandbox, ended with %s: %s", exit, strings.TrimSpace(output.String()))
}
