package runner

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/agents"
	"github.com/git-deckent/git-deckent/runner/internal/journal"
	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// ChooseAgent returns the name of the agent to use: the one asked for, else the
// configured one, else the first that is installed.
func ChooseAgent(settings *config.Config, asked string) (string, error) {
	if asked == "" {
		asked = settings.Agent
	}
	names := agents.Names(settings)
	for _, name := range names {
		if strings.EqualFold(name, asked) || asked == "auto" && agents.IsInstalled(settings.Agents[name]) {
			return name, nil
		}
	}
	if asked == "auto" {
		return "", state.Refuse("no coding agent is installed; looked for %s", strings.Join(names, ", ")).
			WithHint("install one, define your own under [agents.NAME] in deckent.toml, or use 'git deckent run -- COMMAND'")
	}
	return "", state.Refuse("there is no agent named %s", asked).WithHint("choose one of: %s", strings.Join(names, ", "))
}

// workerOf returns the name and the program of the worker that a brief asks for.
func workerOf(settings *config.Config, brief state.Brief) (string, config.Agent, error) {
	if brief.Executor != "" { // it may have left the settings since the task was made
		if _, exists := settings.Executors[brief.Executor]; !exists {
			return "", config.Agent{}, state.Refuse("there is no executor named %s", brief.Executor).
				WithHint("a task keeps its executor, so put [executors.%s] back, or move its work with 'git deckent run --from BRANCH --executor NAME PROMPT'", brief.Executor)
		}
		if _, err := settings.ChooseExecutor(brief.Executor); err != nil {
			return "", config.Agent{}, err
		}
	}
	if len(brief.Command) > 0 {
		program := config.Agent{Protocol: "command", Command: brief.Command}
		return filepath.Base(brief.Command[0]), program, checkMayReadIssue(brief, program)
	}
	name, err := AgentFor(settings, brief.Agent, brief.Executor)
	if err == nil {
		err = checkMayReadIssue(brief, settings.Agents[name])
	}
	return name, settings.Agents[name], err
}

// InstalledAgent is [ChooseAgent] for an agent that is about to be run.
func InstalledAgent(settings *config.Config, asked string) (string, error) {
	name, err := ChooseAgent(settings, asked)
	if program := settings.Agents[name]; err == nil && !agents.IsInstalled(program) {
		return "", state.Refuse("the agent %s is not installed: %s was not found", name, program.Command[0]).
			WithHint("install it, or see the others with 'git deckent agents'")
	}
	if mode := settings.Active(); err == nil && mode.Requires != "" && os.Getenv(mode.Requires) == "" &&
		(mode.Requires != "ANTHROPIC_API_KEY" || settings.Agents[name].Protocol == "claude") {
		return "", state.Refuse("the mode %s needs %s, which is not set", settings.Mode, mode.Requires).
			WithHint("set it, or choose another mode with 'git deckent config set mode balanced'")
	}
	return name, err
}

// InstalledAgents lists the agents that could be run.
func InstalledAgents(settings *config.Config) []string {
	return agents.Installed(settings)
}

// AgentInfo is an agent program, and whether it can be used.
type AgentInfo struct {
	Name      string `json:"name"`
	Protocol  string `json:"protocol"`
	Available bool   `json:"available"`
	// Default marks the agent that a task gets unless it names another.
	Default bool   `json:"default"`
	Path    string `json:"path,omitempty"`
	Version string `json:"version,omitempty"`
	// TakesModel is false for a plain command, which cannot be told which model to use.
	TakesModel bool `json:"takesModel"`
}

// Agents lists the agent programs, and asks those that are installed for their version.
func (r *Runner) Agents(ctx context.Context, settings *config.Config) []AgentInfo {
	chosen, _ := ChooseAgent(settings, "")
	trust, err := settings.Trust(r.Home, r.Repo.CommonDir)
	trusted := err == nil && trust.Accepted
	var asking sync.WaitGroup
	names := agents.Names(settings)
	infos := make([]AgentInfo, len(names))
	for i, name := range names {
		program := settings.Agents[name]
		path := proc.LookPath(program.Command[0])
		infos[i] = AgentInfo{Name: name, Protocol: program.Protocol, Available: agents.IsInstalled(program), Default: name == chosen, Path: path}
		infos[i].TakesModel = program.Protocol != "command"
		// A command has no version flag, and a project's program must not run unasked.
		builtIn := slices.Equal(program.Command, config.Default().Agents[name].Command)
		if path != "" && program.Protocol != "command" && (builtIn || trusted) {
			asking.Go(func() { infos[i].Version = versionOf(ctx, path) })
		}
	}
	asking.Wait()
	return infos
}

func versionOf(ctx context.Context, program string) string {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	launcher := launch.New(step.Marker(state.NewRunID("version")))
	output := journal.NewStream("", nil)
	defer launcher.EndAll()
	// A program that fails has no version to show.
	_, _ = launcher.Run(ctx, launch.Request{Purpose: launch.Version, Argv: []string{program, "--version"}, Dir: os.TempDir(), Env: gitops.Environ(), Stdout: output})
	return regexp.MustCompile(`\d+(\.\d+)+\S*`).FindString(output.Flush())
}
