package executor

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/link"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state"
)

// expirySlack allows for a container's clock having started before we heard that it runs.
const expirySlack = 3 * time.Second

// connect makes a new link. From then on, this process masks the container's secrets.
func (c *Container) connect(ctx context.Context) error {
	conn, err := link.Connect(ctx, link.Options{Dial: c.dial, Gone: c.whyGone, Changed: c.place.Changed, Secrets: c.secrets})
	if err != nil {
		return err
	}
	redact.Add(conn.Secrets())
	c.mu.Lock()
	c.link = conn
	c.mu.Unlock()
	go func() {
		<-conn.Done()
		c.noteEnd(conn)
	}()
	return nil
}

// connectFirst tries a few times, so that one dropped connection does not pause a sprint.
func (c *Container) connectFirst(ctx context.Context) (err error) {
	for try := range 3 {
		select {
		case <-time.After(time.Duration(try) * 500 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		err = c.connect(ctx)
		if _, isProblem := errors.AsType[*engine.Problem](err); err == nil || isProblem {
			return err
		}
		if c.record.Address.Program == kubectl && strings.Contains(err.Error(), "pods/exec") {
			return &engine.Problem{Cause: engine.NoLogin, Message: err.Error(), Hint: "ask for the Role in docs/examples/kubernetes/rbac.yaml, which allows pods/exec"}
		}
		if ended := c.ended(ctx); ended != "" {
			return lost(ended)
		}
	}
	return err
}

// noteEnd takes the container for lost if its link has ended, unless we closed that ourselves.
func (c *Container) noteEnd(conn *link.Conn) {
	err := conn.Err()
	if failure, isFailure := errors.AsType[*state.Failure](err); isFailure {
		c.lose(failure)
	} else if err != nil && !errors.Is(err, link.ErrClosed) {
		c.lose(lost(err.Error()))
	}
}

// lose keeps the first reason.
func (c *Container) lose(failure *state.Failure) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure == nil {
		c.failure = failure
		close(c.lost)
	}
}

// whyGone is nil for as long as it is worth connecting again.
func (c *Container) whyGone(ctx context.Context) error {
	if ended := c.ended(ctx); ended != "" {
		return lost(ended)
	}
	if c.recovering {
		return errors.New("the connection broke")
	}
	return nil
}

// ended says why the container is gone for good. It is empty if it runs, or if the engine cannot tell.
func (c *Container) ended(ctx context.Context) string {
	if c.gone.Load() == nil {
		why := c.askEngine(ctx)
		if why == "" {
			return ""
		}
		c.gone.Store(&why)
	}
	return *c.gone.Load()
}

func (c *Container) askEngine(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	found, err := c.engine.Find(ctx, c.record.Name)
	switch {
	case err != nil && c.record.hasExpired():
		return "the time for which it was kept is over"
	case err != nil:
		return ""
	case found.Ended == "" && found.ID != c.found.ID:
		return "another has taken its place"
	case found.Ended != "" && c.record.Address.Program != kubectl && time.Until(c.record.Expires) < expirySlack:
		return found.Ended + ", and the time to keep it is over" // such a container leaves no word of why it ended
	}
	return found.Ended
}
