package advance

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// moveBranch locks the branch where it stands, calls whileLocked, and then moves it.
// If this process dies before that, git sees its input end and leaves the branch alone.
func (m Move) moveBranch(ctx context.Context, reason string, whileLocked func() error) error {
	input, orders, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	answers, output := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- gitcmd.InRepo(m.Checkout.Repo.CommonDir, "update-ref", "-m", reason, "--stdin").Internal().
			Config("core.filesRefLockTimeout=10000", "reftable.lockTimeout=10000").
			Stdin(input).Shielded().Stream(ctx, output)
		output.Close()
	}()

	// A write fails only if git has ended, and its own error says why.
	fmt.Fprintf(orders, "start\nupdate refs/heads/%s %s %s\nprepare\n", m.Branch, m.To, m.From)
	lockErr := errors.New("git update-ref ended before it had locked the branch")
	for lines := bufio.NewScanner(answers); lines.Scan(); {
		if lines.Text() == "prepare: ok" {
			lockErr = whileLocked()
			break
		}
	}
	if lockErr == nil {
		fmt.Fprintln(orders, "commit")
	}
	orders.Close()
	_, _ = io.Copy(io.Discard, answers)
	return cmp.Or(<-ended, lockErr)
}
