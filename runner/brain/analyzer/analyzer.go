// Package analyzer tells a project's stack and size from its tracked files, and
// proposes how to work on it. It runs nothing of the project's.
package analyzer

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state/config"
)

// Analysis describes a project. What was not found is nil.
type Analysis struct {
	Framework *string `json:"framework"`
	// Language is one language, "mixed", or "unknown" if there is no source file.
	Language      string      `json:"language"`
	TestFramework *string     `json:"testFramework"`
	BuildTool     *string     `json:"buildTool"`
	CI            *string     `json:"ci"`
	Size          Size        `json:"size"`
	Methodology   Methodology `json:"methodology"`

	// Languages lists those with a fair share of the source files, largest first.
	Languages []string `json:"languages"`
	// Checks and Setup are proposals for [checks] and worktree.setup.
	Checks []config.Check `json:"checks"`
	Setup  []string       `json:"setup"`
}

// Methodology is the size of sprint that suits a project.
type Methodology struct {
	MaxWorkers   int    `json:"maxWorkers"`
	DefaultModel string `json:"defaultModel"`
	BrainModel   string `json:"brainModel"`
	Reasoning    string `json:"reasoning"`
	// Mode is the built-in mode that has these values.
	Mode string `json:"mode"`
}

// Analyze looks at the files that are tracked in home, a working tree of repo.
func Analyze(ctx context.Context, repo *gitops.Repo, home string) (*Analysis, error) {
	p, err := openProject(ctx, repo, home)
	if err != nil {
		return nil, fmt.Errorf("analyze %s: %w", home, err)
	}
	defer p.root.Close()
	size, err := measure(ctx, home, p.paths)
	if err != nil {
		return nil, fmt.Errorf("analyze %s: %w", home, err)
	}

	a := &Analysis{
		Framework: p.detect(frameworks), TestFramework: p.detect(testFrameworks), BuildTool: p.detect(buildTools),
		CI: p.detect(ciServices), Languages: languagesOf(p.paths), Size: size, Methodology: recommend(size),
		Checks: p.checks(), Setup: p.setup(),
	}
	switch len(a.Languages) {
	case 0:
		a.Language = "unknown"
	case 1:
		a.Language = a.Languages[0]
	default:
		a.Language = "mixed"
	}
	return a, nil
}

func recommend(size Size) Methodology {
	name := "performance"
	why := "A large project has room for many tasks side by side, and takes the strongest model to plan."
	switch size.Classification {
	case "small":
		name = "economic"
		why = "In a small project tasks soon meet in the same files, so a few workers are enough."
	case "medium":
		name = "balanced"
		why = "A project of this size splits into a handful of independent tasks."
	}
	mode := config.DefaultModes()[name]
	return Methodology{MaxWorkers: mode.MaxWorkers, DefaultModel: mode.DefaultModel, BrainModel: mode.BrainModel, Reasoning: why, Mode: name}
}

// Summary describes the stack and the size in a few lines, for a prompt.
func (a *Analysis) Summary() string {
	lines := []string{"Language: " + a.Language}
	if len(a.Languages) > 1 {
		lines[0] += " (" + strings.Join(a.Languages, ", ") + ")"
	}
	add := func(label string, found *string) {
		if found != nil {
			lines = append(lines, label+": "+*found)
		}
	}
	add("Framework", a.Framework)
	add("Tests", a.TestFramework)
	add("Build", a.BuildTool)
	add("CI", a.CI)
	lines = append(lines, fmt.Sprintf("Size: %s (files: %d, lines: %d)", a.Size.Classification, a.Size.Files, a.Size.Lines))
	return strings.Join(lines, "\n")
}
