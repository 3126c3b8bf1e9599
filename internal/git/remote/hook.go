package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// hookAlias runs the hook under a git before 2.40, which has no command that can give a hook its input.
const hookAlias = `alias.deckent-pre-push=!f() { hook=$(git rev-parse --path-format=absolute --git-path hooks/pre-push); test ! -x "$hook" || "$hook" "$@" >&2; }; f`

// usageStatus is how git ends when it does not know an option.
const usageStatus = 129

// runHook runs the pre-push hook as the push would. Within the push it would inherit the tokens.
func (r Remote) runHook(ctx context.Context, dir string, push Push) error {
	address, err := gitcmd.In(dir, "remote", "get-url", "--push", "--", r.Name).Line(ctx)
	if err != nil {
		return err
	}
	ref := "refs/heads/" + push.Branch
	none := strings.Repeat("0", len(push.Commit))
	input := fmt.Sprintln(ref, push.Commit, ref, cmp.Or(push.Old, none))
	file, err := os.CreateTemp("", "deckent-pre-push-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(input)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}

	err = gitcmd.In(dir, "hook", "run", "--ignore-missing", "--to-stdin="+file.Name(), "pre-push", "--", r.Name, address).Run(ctx)
	failed := new(gitcmd.Error)
	if errors.As(err, &failed) && failed.Code == usageStatus && strings.Contains(failed.Stderr, "to-stdin") {
		err = gitcmd.In(dir, "deckent-pre-push", r.Name, address).Config(hookAlias).Input(input).Run(ctx)
	}
	if errors.As(err, &failed) {
		return &Failure{Kind: ErrHook, Said: endOf(failed.Stderr)}
	}
	return err
}
