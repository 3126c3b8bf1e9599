package project

import (
	"context"
	"os"
	"slices"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/state/config"
)

// InitOptions holds the user's choices. What is empty is left as it is.
type InitOptions struct {
	Name, Mode, Language, Agent string
	// Checks and Setup, if nil, are the analyzer's proposals in a project that
	// has no configuration yet. An empty list asks for none.
	Checks []config.Check
	Setup  []string
	// Unconfirmed is for a caller who is not the user. No command is accepted for trust.
	Unconfirmed bool
}

// InitResult says what [Init] did, and what the project will run.
type InitResult struct {
	Changed bool           `json:"changed"`
	Files   []File         `json:"files"`
	Checks  []config.Check `json:"checks"`
	Setup   []string       `json:"setup"`
	// Trusted is false if the project has commands that the user has yet to accept.
	Trusted bool `json:"trusted"`
}

// Init gives a project the files that it lacks, and commits nothing. Commands
// that it writes are accepted for trust, unless others still wait for that.
// A project that Deckent has set up gets only the options.
func Init(ctx context.Context, r *runner.Runner, options InitOptions) (*InitResult, error) {
	root, err := openHome(r, "init")
	if err != nil {
		return nil, err
	}
	defer root.Close()
	before, err := r.Trust(false)
	if err != nil {
		return nil, err
	}

	fresh := !Configured(r)
	inherited := !present(root, tomlFile) && present(root, jsonFile) && present(root, memory.Dir)
	var configured File
	if fresh {
		configured, err = writeProposal(ctx, r, root, options)
	} else {
		configured, err = applyOptions(root, options)
	}
	if err != nil {
		return nil, err
	}
	settings, err := r.Settings()
	if err != nil {
		return nil, err
	}
	trust, err := settings.Trust(r.Home, r.Repo.CommonDir)
	if err != nil {
		return nil, err
	}
	// DECKENT_TRUST vouches for one command, and must not be made to last.
	wasAccepted := before.Accepted && (len(before.Items) == 0 || os.Getenv("DECKENT_TRUST") != "1")
	allOurs := configured.Action == Created && fresh && len(trust.Items) == len(settings.NeedsTrust)
	if !options.Unconfirmed && configured.Action != Kept && (wasAccepted || allOurs) {
		if err := trust.Accept(); err != nil {
			return nil, err
		}
	}

	result := &InitResult{Files: []File{configured}, Checks: settings.Checks, Setup: settings.Worktree.Setup, Trusted: trust.Accepted}
	if !inherited {
		starters, err := writeStarters(r, root, settings)
		if err != nil {
			return nil, err
		}
		result.Files = append(result.Files, starters...)
	}
	result.Changed = slices.ContainsFunc(result.Files, func(file File) bool { return file.Action == Created || file.Action == Updated })
	return result, nil
}

func writeProposal(ctx context.Context, r *runner.Runner, root *os.Root, options InitOptions) (File, error) {
	if options.Checks == nil || options.Setup == nil {
		analysis, err := analyzer.Analyze(ctx, r.Repo, r.Home)
		if err != nil {
			return File{}, err
		}
		if options.Checks == nil {
			options.Checks = analysis.Checks
		}
		if options.Setup == nil {
			options.Setup = analysis.Setup
		}
	}
	return writeTOML(root, options)
}

func writeStarters(r *runner.Runner, root *os.Root, settings *config.Config) ([]File, error) {
	plan, err := create(root, "DIRECTIVES.md", directives.Template(settings.Language))
	if err != nil {
		return nil, err
	}
	synced, err := syncFiles(root, settings)
	if err != nil {
		return nil, err
	}
	registered, err := registerServer(root)
	if err != nil {
		return nil, err
	}
	brain, err := createBrain(r, root)
	return slices.Concat([]File{plan}, synced, []File{registered, brain}), err
}
