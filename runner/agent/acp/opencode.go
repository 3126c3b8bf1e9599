package acp

import (
	"context"
	"encoding/json"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
)

// contentVariable holds settings that outrank those in OpenCode's files.
const contentVariable = "OPENCODE_CONFIG_CONTENT"

// openCodeConfig is the part of the user's configuration that we add to.
type openCodeConfig struct {
	Permission json.RawMessage `json:"permission"`
	Agents     map[string]struct {
		Permission json.RawMessage `json:"permission"`
	} `json:"agent"`

	// content is the value of contentVariable where OpenCode runs.
	content string
}

// prepareOpenCode returns what to add to OpenCode's environment.
func (c *client) prepareOpenCode(ctx context.Context) ([]string, error) {
	plugin, content, err := c.installPlugin(ctx)
	if err != nil {
		return nil, err
	}
	config, err := c.readOpenCodeConfig(ctx)
	if err != nil {
		return nil, err
	}
	config.content = content
	c.userRules = config.userRules()
	return config.env(c.job, plugin), nil
}

// readOpenCodeConfig has OpenCode list the user's settings, which may lie in many files and variables.
func (c *client) readOpenCodeConfig(ctx context.Context) (config openCodeConfig, err error) {
	argv, _ := program(c.job)
	// It may begin to install packages and exit with their lock held, which would stall the next start for a minute.
	env := []string{"XDG_STATE_HOME=" + c.scratch, "npm_config_dry_run=true"}
	output, err := c.outputOf(ctx, agent.Program{Argv: append(argv, "debug", "config"), Env: env})
	if err != nil {
		return config, err
	}
	if err := json.Unmarshal(output, &config); err != nil {
		return config, failed("%s did not list its permissions (%v); see what 'opencode debug config' prints", c.job.Name, err)
	}
	return config, nil
}

// outputOf runs a program to its end.
func (c *client) outputOf(ctx context.Context, program agent.Program) ([]byte, error) {
	var output limitedBuffer
	program.Stdout = &output
	process, err := c.host.Start(program)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, process.Stop)()
	err = process.Err()
	return output.data, err
}

// limitedBuffer drops what comes after its first [wire.MaxLine] bytes.
type limitedBuffer struct{ data []byte }

func (b *limitedBuffer) Write(data []byte) (int, error) {
	room := wire.MaxLine - len(b.data)
	b.data = append(b.data, data[:min(len(data), room)]...)
	return len(data), nil
}

func (config openCodeConfig) userRules() rules { return readRules(config.Permission).rewritten(unmask) }

// env makes OpenCode ask before it edits or runs anything, which by default it
// does not. In a sandbox it asks nothing. What the user denies stays denied.
func (config openCodeConfig) env(job agent.Job, plugin string) []string {
	content, canAdd := config.userContent()
	unasked := job.Sandboxed && !job.ReadOnly
	permission := tighten(config.userRules(), job.ReadOnly)
	if unasked {
		permission = loosen(config.userRules())
	}

	// The rules of an agent that the user has defined outrank all others.
	var agents rules
	for name, defined := range config.Agents {
		own := readRules(defined.Permission)
		if len(own) == 0 {
			continue
		}
		if unasked {
			own = own.rewritten(unmask).rewritten(predecide)
		} else {
			own = rules{noSubagents}
		}
		agents = append(agents, rule{name, rules{{"permission", own.object()}}.object()})
	}
	if !canAdd && unasked && len(agents) > 0 {
		permission = append(permission, noSubagents)
	}

	env := []string{"OPENCODE_PERMISSION=" + string(permission.object())}
	if canAdd {
		content = content.merged(rules{{"agent", agents.object()}, {"plugin", pluginsWith(content, plugin)}})
		env = append(env, contentVariable+"="+string(content.object()))
	}
	return env
}

// pluginsWith returns the list of plugins in the content, with one more.
func pluginsWith(content rules, plugin string) json.RawMessage {
	var listed struct {
		Plugins []any `json:"plugin"`
	}
	_ = json.Unmarshal(content.object(), &listed)
	plugins, _ := json.Marshal(append(listed.Plugins, plugin)) // it came from JSON
	return plugins
}

// userContent returns the settings that the user has put in the variable, unless they have comments, which we cannot keep.
func (config openCodeConfig) userContent() (content rules, readable bool) {
	text := config.content
	return readRules([]byte(text)), text == "" || json.Valid([]byte(text))
}
