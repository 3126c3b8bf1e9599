package acp

import (
	"context"
	_ "embed" // for the plugin
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
	"github.com/git-deckent/git-deckent/state"
)

//go:embed opencode_plugin.js
var pluginCode string

// The notifications that the plugin sends.
const (
	methodStep  = "_deckent/step"
	methodRetry = "_deckent/retry"
)

// longestWait is the most that we let OpenCode wait for its model. Beyond it
// the run fails, and says when to go on.
const longestWait = time.Minute

// installPlugin returns the plugin's path, and the value of contentVariable, where OpenCode runs.
func (c *client) installPlugin(ctx context.Context) (path, content string, err error) {
	if !c.job.InContainer {
		path, err = c.writePlugin()
		return path, os.Getenv(contentVariable), err
	}
	c.scratch = c.job.Dir + ".opencode" // beside the checkout, since an image may have no other place to write
	path = c.scratch + "/plugin.mjs"
	const script = `mkdir -p "$1" && cat >"$2" && printf %s "$` + contentVariable + `"`
	output, err := c.outputOf(ctx, agent.Program{Argv: []string{"sh", "-c", script, "sh", c.scratch, path}, Stdin: strings.NewReader(pluginCode)})
	return path, string(output), err
}

// writePlugin puts the plugin in a new folder, which the agent can read even from a sandbox.
func (c *client) writePlugin() (path string, err error) {
	parent := ""
	if len(c.job.Writable) > 0 {
		parent = c.job.Writable[0]
	}
	c.scratch, err = os.MkdirTemp(parent, "deckent-opencode-")
	path = filepath.Join(c.scratch, "plugin.mjs")
	if err == nil {
		err = os.WriteFile(path, []byte(pluginCode), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("write the plugin for %s: %w", c.job.Name, err)
	}
	return path, nil
}

func (c *client) removeScratch() {
	if c.scratch != "" && !c.job.InContainer {
		_ = os.RemoveAll(c.scratch) // it is harmless if it stays
	}
}

// step counts one call to the model, by the agent or a subagent.
func (a *activity) step(params json.RawMessage) {
	var step struct {
		Cost   float64
		Tokens struct {
			Input, Output, Reasoning int64
			Cache                    struct{ Read, Write int64 }
		}
	}
	_ = json.Unmarshal(params, &step)
	tokens := step.Tokens
	a.mu.Lock()
	defer a.mu.Unlock()
	a.countsSteps = true
	a.usage = a.usage.Plus(state.Usage{
		InputTokens:  max(tokens.Input+tokens.Cache.Read+tokens.Cache.Write, 0),
		OutputTokens: max(tokens.Output+tokens.Reasoning, 0),
		CostUSD:      max(step.Cost, 0),
	})
	a.emitUsage()
}

// retry tells of a failed call to the model, and gives up if the next try is far off.
func (c *client) retry(params json.RawMessage) {
	var retry struct {
		Attempt int
		Message string
		Next    float64 // in Unix milliseconds
	}
	_ = json.Unmarshal(params, &retry)
	next := wire.Time(int64(retry.Next / 1000))
	if time.Until(next) <= longestWait {
		c.warn("the call to the model failed (%s); retry %d", retry.Message, retry.Attempt)
		return
	}
	failure := &state.Failure{Kind: state.FailureQuota, Message: c.job.Name + " has reached a quota or rate limit: " + retry.Message, ResetsAt: next}
	if classify(retry.Message) == state.FailureNetwork {
		failure = &state.Failure{Kind: state.FailureNetwork, Message: c.job.Name + " could not reach its model: " + retry.Message}
	}
	c.giveUp(failure)
}
