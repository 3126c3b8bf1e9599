package container

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

const (
	// answerLimit is generous, since an engine that starts twenty containers at once is slow.
	answerLimit = 2 * time.Minute
	maxOutput   = 4 << 20
	maxSaid     = 16 << 10
)

// commandError is the failure of docker or podman.
type commandError struct {
	exit proc.Exit
	// said is the end of its stderr.
	said string
}

func (e *commandError) Error() string { return fmt.Sprintf("%v: %s", e.exit, lastWords(e.said)) }

// says reports whether docker or podman failed with one of the phrases.
func says(err error, phrases ...string) bool {
	var failed *commandError
	return errors.As(err, &failed) && containsAny(failed.said, phrases...)
}

// containsAny looks for phrases that are in lower case.
func containsAny(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// ask runs a command that should be quick, and returns its output.
func (c *client) ask(ctx context.Context, args ...string) ([]byte, error) {
	return c.run(ctx, args, answerLimit, nil)
}

// run returns a command's output. While it runs, watch is shown its stderr so far.
func (c *client) run(ctx context.Context, args []string, limit time.Duration, watch func(said string)) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, &engine.Problem{
		Cause: engine.Unreachable, Message: fmt.Sprintf("'%s %s' has not answered in %v", c.address.Program, args[0], limit),
		Hint: c.hintToReach(),
	})
	defer cancel()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	stdout := &tail{most: maxOutput}
	stderr := &tail{most: maxSaid, watch: watch}
	// When a container runs out of memory, podman leaves a file named oom in the folder where it was started.
	process, err := proc.NewFamily("").Start(proc.Spec{Argv: c.command(args), Dir: os.TempDir(), Stdout: stdout, Stderr: stderr})
	if err != nil {
		return nil, err
	}
	exit, err := process.WaitOrStop(ctx, 2*time.Second)
	slog.Debug("engine", "program", c.address.Program, "command", args[0], "exit", exit)
	switch {
	case err != nil:
		return nil, err
	case !exit.OK():
		return nil, &commandError{exit: exit, said: string(stderr.kept)}
	case stdout.isCut:
		return nil, fmt.Errorf("'%s %s' printed more than %d MiB", c.address.Program, args[0], maxOutput>>20)
	}
	return stdout.kept, nil
}

// tail keeps the end of a stream.
type tail struct {
	most  int
	watch func(kept string)
	kept  []byte
	isCut bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	if t.watch != nil {
		t.watch(string(t.kept))
	}
	if extra := len(t.kept) - t.most; extra > 0 {
		t.kept = t.kept[extra:]
		t.isCut = true
	}
	return len(data), nil
}
