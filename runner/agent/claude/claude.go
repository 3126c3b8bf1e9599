// Package claude runs Claude Code through its stream-json protocol.
package claude

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/runner/agent/internal/wire"
)

// Adapter is the [agent.Adapter] for Claude Code.
type Adapter struct{}

// Run runs one turn in a process of its own.
func (Adapter) Run(ctx context.Context, job agent.Job, host agent.Host) error {
	env := []string{
		// Background work would go on after the result, which must mean finished.
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1",
		// A request names no folder, so each command must start in the one that we know.
		"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR=1",
	}
	if job.GoesOnAlone {
		env = append(env, "IS_SANDBOX=1") // or it refuses to go unasked as root, which many images are
	}
	conn, err := wire.Start(host, arguments(job), env...)
	if err != nil {
		return err
	}
	return newTurn(job, host, conn).run(ctx)
}

// settings hides our MCP server. Its hook stops a subagent whose definition asks
// for a worktree, which would be made in the user's checkout. The model is shown the command.
const settings = `{"deniedMcpServers":[{"serverName":"deckent"}],"hooks":{"WorktreeCreate":[{"hooks":[{"type":"command",` +
	`"command":"exit 2 # This task has a worktree already. Use a subagent that works in it."}]}]}}`

func arguments(job agent.Job) []string {
	// These would leave the task's checkout, start later turns, or steer other tasks.
	disallowed := "EnterWorktree,ExitWorktree,Agent(isolation:*),CronCreate,ScheduleWakeup,Monitor,Workflow,mcp__deckent"
	if job.Sandboxed {
		disallowed += ",EnterPlanMode" // only a person may end it
	}
	if job.GoesOnAlone {
		disallowed += "," + questionTool
	}
	argv := slices.Concat(job.Command, []string{
		"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--permission-prompt-tool", "stdio",
		"--disallowedTools", disallowed,
		"--settings", settings,
	})
	switch {
	case job.ReadOnly:
		// Plan mode would not do: it can be left.
		argv = append(argv, "--permission-mode", "dontAsk", "--tools", "Read,Glob,Grep", "--strict-mcp-config")
	case job.GoesOnAlone:
		argv = append(argv, "--permission-mode", "bypassPermissions")
	default:
		// Named, so that the host decides, whichever mode the user's settings prefer.
		argv = append(argv, "--permission-mode", "default")
	}
	for _, flag := range [][2]string{{"--resume", job.Session}, {"--model", job.Model}, {"--effort", job.Effort}} {
		if flag[1] != "" {
			argv = append(argv, flag[0]+"="+flag[1]) // joined, so that no value is read as a flag
		}
	}
	return argv
}

// Interactive opens Claude Code's own interface, on the job's session if it has one.
func (Adapter) Interactive(job agent.Job) []string {
	if job.Session == "" {
		return slices.Clone(job.Command)
	}
	return slices.Concat(job.Command, []string{"--resume", job.Session})
}

// StatePaths returns Claude Code's configuration, and the folders that it may
// use for its socket and scratch files in place of the run's temporary one.
func (Adapter) StatePaths(agent.Job) []string {
	const folder = string(filepath.Separator)
	paths := []string{fmt.Sprintf("/tmp/cc-socks-%d/", os.Getuid())} // if another path is too long for a socket
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
		paths = append(paths, filepath.Join(dir, "cc-socks")+folder)
	}
	if dir := os.Getenv("CLAUDE_CODE_TMPDIR"); dir != "" {
		paths = append(paths, filepath.Clean(dir)+folder)
	}
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return append(paths, filepath.Clean(dir)+folder)
	}
	if home, err := os.UserHomeDir(); err == nil {
		paths = append(paths, filepath.Join(home, ".claude")+folder, filepath.Join(home, ".claude.json"))
	}
	return paths
}
