package executor

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/parcel"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/wording"
)

// The pause between two collections starts short, so that the first edits show soon, and then doubles.
const (
	firstPause   = 2 * time.Second
	longestPause = 15 * time.Second
	// finalPause is for a container whose time may be over at any moment.
	finalPause = time.Second
)

// Collect brings the work, the result file and the agent's conversation back.
func (c *Container) Collect(ctx context.Context) error { return c.collect(ctx, false) }

// collect is told if the programs have ended, so that no other collection will follow.
func (c *Container) collect(ctx context.Context, last bool) error {
	select {
	case c.collecting <- struct{}{}:
		defer func() { <-c.collecting }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if !c.hasWork() {
		return nil
	}
	var ofResult, ofConversation string
	var received parcel.Received
	err := together(ctx,
		func(ctx context.Context) (err error) {
			received, err = c.collectWork(ctx, last)
			return err
		},
		func(ctx context.Context) (err error) {
			ofResult, err = c.collectResult(ctx)
			return err
		},
		func(ctx context.Context) error {
			// Without its conversation a task can still be judged, landed and given a new one.
			if err := c.collectConversation(ctx); err != nil && last && c.Connected() {
				ofConversation = "the agent's conversation could not be collected, so a reply may not continue it: " + err.Error()
			}
			return nil
		})
	c.warnOnce(ofResult)
	c.warnOnce(ofConversation)
	c.report(received)
	if err == nil && last && len(received.Unsaved) > 0 {
		return unsavedError(received.Unsaved)
	}
	return err
}

func (c *Container) collectWork(ctx context.Context, last bool) (received parcel.Received, err error) {
	if last {
		revived, err := parcel.Revive(ctx, c.place.Repo, c.place.Task.Path)
		if err != nil {
			return received, err
		}
		if revived {
			c.place.warn("the worktree had been deleted, and was made again for the work in the container")
		}
	}
	checkout, err := c.place.Repo.CheckoutAt(c.place.Task.Path)
	if err != nil {
		return received, err
	}
	have, err := parcel.Have(checkout, last)
	if err != nil {
		return received, err
	}
	asked := time.Now()
	err = c.pull(ctx, call{command: resident.Pack, args: have}, func(r io.Reader) (err error) {
		received, err = parcel.Receive(ctx, r, checkout, parcel.ReceiveOptions{Last: last})
		return err
	})
	if err == nil {
		c.collected.Store(&asked)
	}
	return received, err
}

func (c *Container) report(received parcel.Received) {
	for _, warning := range received.Warnings {
		c.warnOnce(warning)
	}
	for _, other := range received.Kept {
		c.warnOnce(fmt.Sprintf("%s keeps what is not in the worktree after the container: %s", other.Ref, other.Describe()))
	}
}

// warnOnce is for whoever holds c.collecting. A container cannot fill the task's record with warnings.
func (c *Container) warnOnce(text string) {
	const mostWarnings = 20
	if text != "" && !c.warned[text] && len(c.warned) < mostWarnings {
		c.warned[text] = true
		c.place.warn(message.Plain(text))
	}
}

func unsavedError(unsaved []gitops.Unsaved) error {
	var files []string
	advice := ""
	for _, file := range unsaved {
		if strings.HasPrefix(file.Reason, "a nested repository") {
			advice = "; in the container, remove a nested repository's .git to keep its files, or ignore its folder; if git tracks it, 'git rm --cached -f' it first"
		}
		files = append(files, fmt.Sprintf("%q (%s)", file.Path, file.Reason))
	}
	return fmt.Errorf("these files cannot travel: %s%s", wording.SomeOf(files, 5), advice)
}

// shortened keeps a pause from reaching past the container's end.
func (c *Container) shortened(pause time.Duration) time.Duration {
	return min(pause, max(time.Until(c.earliestEnd)-finalPause, finalPause))
}

// collectRegularly limits what is lost with the container, and lets the user review a task while it runs.
func (c *Container) collectRegularly() {
	ctx, cancel := context.WithCancel(context.WithoutCancel(c.opened))
	stopped := make(chan struct{})
	c.stopCollecting = func() {
		cancel()
		<-stopped
	}
	go func() {
		defer close(stopped)
		failures := 0
		for pause := firstPause; ; {
			select {
			case <-ctx.Done():
				return
			case <-c.lost:
				return
			case <-time.After(c.shortened(pause)):
			}
			if !c.hasWork() {
				continue
			}
			pause = min(2*pause, longestPause)
			err := c.Collect(ctx)
			if err == nil || ctx.Err() != nil {
				failures = 0
				continue
			}
			// One failure means little: the worker may have been halfway through a git command.
			slog.Debug("collect", "container", c.record.Name, "error", err)
			failures++
			if failures == 3 {
				c.place.warn("the work is not being saved from the container: " + message.Plain(err.Error()))
			}
		}
	}()
}
