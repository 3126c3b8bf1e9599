package executor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/state"
)

// deleteTime is how long an engine has to delete a container, even if the run has been stopped.
const deleteTime = 20 * time.Second

// Close ends the programs, collects, and deletes the container. It waits through a cut connection for as long as ctx lasts.
// An error is a [*state.Failure], and means that not all work has come back. If that is still in the container,
// the container stays for [Recover].
func (c *Container) Close(ctx context.Context) error { return c.CloseWith(ctx, nil) }

// CloseWith is [Container.Close], and calls last between collecting and deleting, if the container is still usable.
// Nothing that last changes there is ever collected.
func (c *Container) CloseWith(ctx context.Context, last func()) error {
	c.closing.Do(func() {
		c.stopCollecting()
		isGone, err := c.collectLast(ctx)
		if err != nil && !isGone {
			c.release()
			c.closeErr = c.stays(err)
			return
		}
		if isGone {
			c.place.warn(c.whatIsLost())
		}
		// The record comes first, or a recovery would collect again.
		if last != nil && c.Err() == nil && c.Connected() && c.setHasWork(false) == nil {
			last()
		}
		c.delete(ctx)
		c.closeErr = err
	})
	return c.closeErr
}

// whatIsLost is for a container that went before its last collection. The log may tell of work that the worktree lacks.
func (c *Container) whatIsLost() string {
	text := "nothing had been collected from the container, so what this run changed is lost"
	if at := c.collected.Load(); at != nil {
		text = "the worktree has the work as it was at " + at.Format("2 Jan 15:04:05") + "; any later change is lost"
	}
	if time.Now().After(c.earliestEnd) {
		text += "; for a longer run, raise executors." + c.place.Name + ".keep"
	}
	return text
}

// collectLast also reports whether the container is gone, in which case the error says why.
func (c *Container) collectLast(ctx context.Context) (isGone bool, err error) {
	if !c.hasWork() {
		return false, nil
	}
	// The first try may meet a resident that has just been killed, or a git command of the user's.
	for range 2 {
		err = c.endAndCollect(ctx)
		if err == nil {
			return false, nil
		}
		if ended := c.ended(ctx); ended != "" {
			c.lose(lost(ended))
			return true, c.Err()
		}
		if ctx.Err() != nil {
			break
		}
	}
	return false, err
}

func (c *Container) endAndCollect(ctx context.Context) error {
	if why := c.gone.Load(); why != nil {
		return lost(*why)
	}
	if conn := c.conn(); conn == nil || conn.Err() != nil {
		if err := c.connect(ctx); err != nil {
			return err
		}
	}
	if err := c.conn().EndAll(ctx, launch.Grace); err != nil {
		return err
	}
	return c.collect(ctx, true)
}

// StuckError is the [*state.Failure] of a container that still has work in it.
type StuckError struct {
	// Cause is the failure's message without the container's name and the advice.
	Cause   string
	failure *state.Failure
}

func (e *StuckError) Error() string { return e.failure.Error() }

func (e *StuckError) Unwrap() error { return e.failure }

// SaysStuck reports whether a text on record is the message of a [StuckError].
func SaysStuck(text string) bool { return strings.HasPrefix(text, stuckOpening) }

const stuckOpening = "not all work of task "

func (c *Container) stays(cause error) error {
	why := message.Plain(cause.Error())
	return &StuckError{Cause: why, failure: &state.Failure{Kind: state.FailureLost, Message: fmt.Sprintf(
		stuckOpening+"%[1]s could be collected, so its container %[2]s stays until %[3]s: %[4]s; "+
			"look inside with 'git deckent shell %[1]s', collect again with 'git deckent verify %[1]s', or give that work up with 'git deckent clean %[1]s --discard'",
		c.record.Task, c.record.Name, c.record.Expires.Local().Format("2 Jan 15:04"), why)}}
}

// release leaves the container and its record to whoever recovers them.
func (c *Container) release() {
	if conn := c.conn(); conn != nil {
		conn.Close()
	}
	c.lock.Release()
}

// delete removes the container, and only warns if it cannot. Its owner does so even after being stopped.
func (c *Container) delete(ctx context.Context) {
	if err := c.tryDelete(ctx); err != nil {
		c.place.warn(err.Error())
	}
}

func (c *Container) tryDelete(ctx context.Context) error {
	defer c.release()
	if !c.recovering {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, deleteTime)
	defer cancel()
	if conn := c.conn(); conn != nil {
		conn.Close()
	}
	// From here on the worktree may change, and must not be overwritten by a recovery.
	noteErr := c.setHasWork(false)
	if err := c.engine.Delete(ctx, c.record.Name); err != nil && !c.record.hasExpired() {
		return errors.Join(noteErr, fmt.Errorf("the container %s could not be deleted yet, and a later command will try again: %w", c.record.Name, err))
	}
	return c.record.remove(c.place.Store, c.lock)
}

// deleteUnmade cleans up after an engine that gave no container. If it cannot be asked, the user has just been told why.
// The record is not kept then, or each later command would try again: at worst an empty container ends by itself.
func (c *Container) deleteUnmade(ctx context.Context, cause error) {
	problem, isProblem := errors.AsType[*engine.Problem](cause)
	if !isProblem || problem.Cause != engine.NoLogin && problem.Cause != engine.Unreachable && problem.Cause != engine.NoProgram {
		c.delete(ctx)
		return
	}
	if err := c.tryDelete(ctx); err != nil {
		slog.Debug("delete", "container", c.record.Name, "error", err)
		_ = c.record.remove(c.place.Store, c.lock)
	}
}
