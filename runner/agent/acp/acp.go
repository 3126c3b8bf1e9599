// Package acp runs agents that speak the Agent Client Protocol: OpenCode,
// Gemini CLI, Cline, and any that the user configures.
package acp

import (
	"context"
	"fmt"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// handshakeTimeout allows for a cold start on a loaded machine.
	handshakeTimeout = 3 * time.Minute
	// grace is how long an agent has to cancel its turn, and then to exit.
	grace = 2 * time.Second
)

// Adapter implements [agent.Adapter].
type Adapter struct{}

// Run implements [agent.Adapter].
func (Adapter) Run(ctx context.Context, job agent.Job, host agent.Host) error {
	return run(ctx, job, host, handshakeTimeout)
}

func run(ctx context.Context, job agent.Job, host agent.Host, startLimit time.Duration) error {
	starting, started := context.WithTimeout(ctx, startLimit)
	defer started()
	c, err := connect(starting, job, host)
	if err == nil {
		var session sdk.SessionId
		session, err = c.openSession(starting)
		if err == nil {
			started()
			err = c.prompt(ctx, session)
		}
		err = c.close(err)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case starting.Err() == context.DeadlineExceeded:
		return failed("%s did not open a session within %s; check that its command starts it as an ACP agent", job.Name, startLimit)
	}
	return err
}

// prompt runs the turn. When ctx ends, it cancels the turn and waits a little for it.
func (c *client) prompt(ctx context.Context, session sdk.SessionId) error {
	turn, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(grace, abandon)
		_ = c.rpc.SendNotification(turn, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: session})
		c.withdrawAll()
	})()

	c.log.begin()
	response, err := call[sdk.PromptResponse](turn, c, sdk.AgentMethodSessionPrompt,
		sdk.PromptRequest{SessionId: session, Prompt: []sdk.ContentBlock{sdk.TextBlock(c.job.Prompt)}})
	if err != nil {
		return err
	}
	// OpenCode counts only its last call to the model, which is not what the run used.
	if response.Usage != nil && c.vendor != openCode {
		c.log.tokens(*response.Usage)
	}
	if response.StopReason != sdk.StopReasonEndTurn {
		return failed("%s stopped before it had finished: %s", c.job.Name, stopReason(response.StopReason))
	}
	if c.log.endedOnRejection() {
		c.warn("%s ended its turn at a rejected request; tell it how to go on with 'git deckent reply'", c.job.Name)
	}
	return nil
}

func (c *client) warn(format string, args ...any) {
	c.host.Emit(state.EventWarning, state.EventParams{Text: fmt.Sprintf(format, args...)})
}
