package brain

import (
	"fmt"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// modelSettings names the settings that planning builds into the tasks. A sprint reads all others when it starts.
func modelSettings(settings *config.Config) string {
	mode := settings.Active()
	return fmt.Sprintf("default_model=%s haiku_allowed=%t", mode.DefaultModel, mode.HaikuAllowed)
}

func hasOtherModels(plan *state.Sprint, settings *config.Config) bool {
	return plan.ModelSettings != "" && plan.ModelSettings != modelSettings(settings)
}

// whyOutdated says why a stored plan must be made again before it runs, or is empty. Without settings, its models and executors do not count.
func (b *Brain) whyOutdated(plan *state.Sprint, document *directives.Document, settings *config.Config) string {
	switch {
	case plan.Home != b.runner.Home:
		return state.Say("this plan was made in another checkout").String()
	case document == nil || !b.waitsFor(plan, document):
		return state.Say("the directives have changed since this plan was made").String()
	case settings != nil && hasOtherModels(plan, settings):
		return state.Say("the mode or its models have changed since this plan was made").String()
	case settings != nil && whyOtherExecutor(plan, settings) != "":
		return whyOtherExecutor(plan, settings)
	case b.paysResolvedDebt(plan):
		return state.Say("a debt that this plan would pay has been resolved since").String()
	}
	return ""
}

// readPlanInputs reads what a plan would be made from now. It gives no notice, and nil for what cannot be read.
func (b *Brain) readPlanInputs(plan *state.Sprint) (document *directives.Document, settings *config.Config) {
	if loaded, err := config.Load(b.runner.Home); err == nil {
		settings = loaded
	}
	return b.readQuietly(plan), settings
}

// requireShownPlan refuses unless starting would run the plan with that id, as it is stored.
// The id is enough to name a plan, because one with other tasks or directives always gets a new id.
func (b *Brain) requireShownPlan(id string, latest *state.Sprint, document *directives.Document, settings *config.Config) error {
	if err := requireWaiting(id, latest); err != nil {
		return err
	}
	if why := b.whyOutdated(latest, document, settings); why != "" {
		return state.Refuse("%s was not started: %v", id, why).WithHint("plan again, and look at the new plan")
	}
	return nil
}

func requireWaiting(id string, latest *state.Sprint) error {
	if latest == nil || latest.ID != id || latest.Status != state.SprintPlanning {
		return state.Refuse("%s is no longer the plan that waits", id).WithHint("look at the latest sprint before you start")
	}
	return nil
}
