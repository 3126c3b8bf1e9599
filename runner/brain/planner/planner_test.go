package planner_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/brain/planner"
)

func ExamplePlan() {
	ask := func(context.Context, string) (string, error) {
		return `Here is the plan: {"tasks": [{"title": "API"}, {"title": "Page", "dependencies": [1]}]}`, nil
	}
	result, err := planner.Plan(context.Background(), planner.Input{Directives: "Add a cart.", DefaultModel: "sonnet"}, ask)
	if err != nil {
		panic(err)
	}
	for _, brief := range result.Briefs {
		fmt.Println(brief.Title, brief.Model, brief.Dependencies)
	}
	// Output:
	// API sonnet []
	// Page sonnet [000-001]
}

func TestPlanAsksOnceMore(t *testing.T) {
	const wrong = `{"tasks": [{"title": "Cart", "model": "huge"}]}`
	plan := func(answers ...string) (asked []string, err error) {
		_, err = planner.Plan(t.Context(), input, func(_ context.Context, prompt string) (string, error) {
			asked = append(asked, prompt)
			if len(asked) > len(answers) {
				return "", errors.New("out of quota")
			}
			return answers[len(asked)-1], nil
		})
		return asked, err
	}

	asked, err := plan(small)
	require.NoError(t, err)
	assert.Equal(t, []string{planner.Prompt(input)}, asked)

	asked, err = plan(wrong, small)
	require.NoError(t, err)
	for _, part := range []string{asked[0], wrong, `task 1: model is "huge"`} {
		assert.Contains(t, asked[1], part)
	}

	asked, err = plan(wrong, wrong, small)
	assert.ErrorContains(t, err, `model is "huge"`)
	assert.Len(t, asked, 2)

	asked, err = plan()
	assert.ErrorContains(t, err, "out of quota")
	assert.Len(t, asked, 1)
}

func TestPromptIsBounded(t *testing.T) {
	for _, filler := range []string{"ğü€\n", "\n"} {
		long := "first" + strings.Repeat(filler, 1<<19) + "last"
		prompt := planner.Prompt(planner.Input{Memory: long, Retro: long, Debt: long, Patterns: long, Decisions: long, Analysis: long})
		assert.Less(t, len(prompt), 1<<20)
		assert.True(t, utf8.ValidString(prompt))
		assert.Equal(t, 6, strings.Count(prompt, "bytes left out"))
		assert.Equal(t, 6, strings.Count(prompt, "    last\n"))
	}
}

func TestPromptOffersOnlyAllowedModels(t *testing.T) {
	assert.NotContains(t, planner.Prompt(input), "haiku")
	assert.Contains(t, planner.Prompt(planner.Input{HaikuAllowed: true, DefaultModel: "own:1"}), `"opus | sonnet | haiku | own:1"`)
}
