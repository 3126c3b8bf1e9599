package ops

import (
	"context"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
)

// Doctor checks that git, an agent and the project are fit for work. It also works outside a repository.
func Doctor(ctx context.Context, c *Caller) (*DoctorResult, error) {
	return c.doctor(ctx, readers, project.Doctor)
}

// Repair is [Doctor], after repairing what it can.
func Repair(ctx context.Context, c *Caller) (*DoctorResult, error) {
	return c.doctor(ctx, onlyTerminal, project.Fix)
}

func (c *Caller) doctor(ctx context.Context, needed access, examine func(context.Context, *runner.Runner) *DoctorResult) (*DoctorResult, error) {
	if err := needed.check(c.role); err != nil {
		return nil, err
	}
	_, err := c.open(ctx, needed)
	if c.runner() == nil {
		return project.DoctorUnopened(ctx, err), ctx.Err()
	}
	result := examine(ctx, c.runner())
	if c.role == Terminal && !c.insideRun() { // a page or an agent that only looks must not make containers
		result = project.TryExecutors(ctx, c.runner(), result)
	}
	result.Checks = append(result.Checks, checkForge(ctx, c.runner())...)
	for i, check := range result.Checks {
		result.Checks[i].Message = c.maskText(check.Message)
	}
	return result, ctx.Err()
}

// Analyze names the project's stack and size, and the settings that suit it.
func Analyze(ctx context.Context, c *Caller) (*Analysis, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	if _, err := r.HomeCheckout(); err != nil {
		return nil, err
	}
	analysis, err := analyzer.Analyze(ctx, r.Repo, r.Home)
	if err == nil && analysis.Size.Files == 0 {
		r.Notice(state.Say("no file is tracked yet; 'git add' the project's files to have them looked at"))
	}
	return analysis, err
}

// Init writes the settings and starter files that the project lacks. Only the
// terminal may name commands, and only there do they count as accepted.
func Init(ctx context.Context, c *Caller, options InitOptions) (*InitResult, error) {
	needed := starters
	if options.Checks != nil || options.Setup != nil {
		needed = onlyTerminal
	}
	r, err := c.open(ctx, needed)
	if err != nil {
		return nil, err
	}
	options.Unconfirmed = options.Unconfirmed || c.role != Terminal
	result, err := project.Init(ctx, r, options)
	if err == nil && !result.Trusted && c.role != Terminal {
		r.Notice(state.Say("nothing runs until the user has read the project's commands and accepted them, with 'git deckent trust' in their own terminal"))
	}
	return result, err
}

// Sync makes the agents' own files refer to DECKENT.md.
func Sync(ctx context.Context, c *Caller) ([]WrittenFile, error) {
	r, err := c.open(ctx, starters)
	if err != nil {
		return nil, err
	}
	return project.Sync(r)
}

// ListAgents lists the agent programs, and whether each is installed.
func ListAgents(ctx context.Context, c *Caller) ([]AgentInfo, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	settings, err := r.Settings()
	if err != nil {
		return nil, err
	}
	return r.Agents(ctx, settings), nil
}

// ListPersonas lists the roles for a prompt, with their uses and success rates.
func ListPersonas(ctx context.Context, c *Caller) ([]PersonaInfo, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	return r.Personas()
}

// ListSkills lists the project's skills, with a scan of their files.
func ListSkills(ctx context.Context, c *Caller) ([]SkillInfo, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	return state.OrEmpty(r.Skills()), nil
}
