package executor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/link"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
)

// shortWait is how long a container has to answer when nobody is prepared to wait for it.
const shortWait = 10 * time.Second

// Start implements [launch.Remote]. While the link is cut, it waits as long as the context of the opening lasts.
func (c *Container) Start(request launch.Request) (launch.Process, error) {
	if err := c.Err(); err != nil {
		return nil, err
	}
	isWorker := request.Purpose == launch.Worker
	if isWorker && c.record.Role == roleWorker {
		if err := c.setHasWork(true); err != nil {
			return nil, err
		}
	}
	ctx := c.opened
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), shortWait)
		defer cancel()
	}
	conn := c.conn()
	started, err := conn.StartContext(ctx, link.Program{
		Argv: request.Argv, Dir: c.dirFor(request.Dir), Env: append(ofTheRun(request.Env), request.Added...), Secrets: isWorker,
		Stdin: request.Stdin, Stdout: request.Stdout, Stderr: request.Stderr,
	})
	if err != nil {
		return nil, c.whyNotStarted(conn, request.Argv[0], err)
	}
	running := &process{Process: started, done: make(chan struct{})}
	go c.watch(conn, running)
	return running, nil
}

func (c *Container) whyNotStarted(conn *link.Conn, program string, err error) error {
	c.noteEnd(conn)
	if c.Err() != nil {
		return c.Err()
	}
	// A relative path names a file of the task's, so its absence says nothing of the image.
	isTasks := strings.Contains(program, "/") && !path.IsAbs(program)
	if errors.Is(err, link.ErrNoProgram) && !isTasks {
		return c.lacks(program)
	}
	return err
}

func (c *Container) lacks(program string) error {
	problem := lacksProgram(c.Image(), program)
	return unusable(c.place.Name, problem.Message, problem.Hint)
}

// Require fails with a [*state.Failure] if the image lacks the program.
func (c *Container) Require(ctx context.Context, program string) error {
	err := c.run(ctx, link.Program{Argv: []string{"sh", "-c", `command -v "$0"`, program}, Secrets: true})
	if _, isExit := errors.AsType[*exitError](err); isExit {
		return c.lacks(program)
	} else if err != nil {
		return asFailure(ctx, c.place.Name, err)
	}
	return nil
}

// dirFor returns the container's counterpart of a folder in the task's worktree. Any other local folder stands for the checkout.
func (c *Container) dirFor(dir string) string {
	if c.record.Role == roleWorker {
		if below, err := filepath.Rel(c.place.Task.Path, dir); err == nil && filepath.IsLocal(below) {
			return path.Join(Dir, filepath.ToSlash(below))
		}
	}
	if dir == engine.Root || strings.HasPrefix(dir, engine.Root+"/") {
		return dir
	}
	return Dir
}

// ofTheRun returns the entries that were added to our own environment for the run. The rest is the user's, and stays here.
func ofTheRun(env []string) []string {
	inherited := gitops.Environ()
	var added []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if i := slices.Index(inherited, entry); i >= 0 {
			inherited = slices.Delete(inherited, i, i+1) // the run may have added the same again
			continue
		}
		switch {
		case name == "GIT_CEILING_DIRECTORIES", name == "DECKENT_RUN_STORE": // local paths
		case name == "DECKENT_RESULT_FILE" && value != os.DevNull:
			added = append(added, name+"="+ResultFile)
		default:
			added = append(added, entry)
		}
	}
	return added
}

// EndAll implements [launch.Remote]. If the link is cut, the programs end when it is back.
func (c *Container) EndAll() {
	ctx, cancel := context.WithTimeout(context.Background(), shortWait)
	defer cancel()
	_ = c.conn().EndAll(ctx, launch.Grace)
}

// AroundSetup runs setup. What that changes in the checkout never counts as work.
func (c *Container) AroundSetup(ctx context.Context, setup func() error) error {
	if c.record.Role != roleWorker {
		return setup()
	}
	if err := c.call(ctx, call{command: resident.BeforeSetup}); err != nil {
		return fmt.Errorf("note the files before set-up: %w", err)
	}
	if err := setup(); err != nil {
		return err
	}
	if err := c.call(ctx, call{command: resident.AfterSetup}); err != nil {
		return fmt.Errorf("note what set-up changed: %w", err)
	}
	return nil
}
