package ops

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// maxBranchName is what a file system takes for one part of a ref's name.
const maxBranchName = 255

// LandRequest is a landing of the tasks that a screen shows.
type LandRequest struct {
	Tasks []ShownTask `json:"tasks"`
	LandChoices
}

// LandChoices are those of the [LandOptions] that a screen offers.
type LandChoices struct {
	Squash  bool   `json:"squash,omitempty" jsonschema:"makes one commit for each task"`
	Force   bool   `json:"force,omitempty" jsonschema:"lands a task that has failed"`
	OnlyNew bool   `json:"onlyNew,omitempty" jsonschema:"leaves out what had landed and the target has since undone"`
	Again   bool   `json:"again,omitempty" jsonschema:"lands that too"`
	Branch  string `json:"branch,omitempty" jsonschema:"a branch to land on: a new one, or one that an earlier landing made"`
	Message string `json:"message,omitempty" jsonschema:"for each new commit"`
}

func (l LandChoices) options() LandOptions {
	return LandOptions{Squash: l.Squash, Force: l.Force, OnlyNew: l.OnlyNew, Again: l.Again, Branch: l.Branch, Message: l.Message}
}

func (l LandChoices) check() error {
	if l.OnlyNew && l.Again {
		return invalid("choose either onlyNew or again")
	}
	return checkBranchLength(l.Branch)
}

func checkBranchLength(name string) error {
	if len(name) > maxBranchName {
		return invalid("the name of the branch is longer than %d bytes", maxBranchName)
	}
	return nil
}

// LandPlan is what a landing would do. If it would be refused, it has only Obstacles.
type LandPlan struct {
	// ID names the plan, so that the landing can be held to it.
	ID      string   `json:"id,omitempty"`
	Landing *Landing `json:"landing,omitempty"`
	// Cautions has an entry for each of the landing's tasks, in the same order.
	Cautions  []Cautions     `json:"cautions,omitempty"`
	Warnings  []string       `json:"warnings,omitempty"`
	Obstacles []LandObstacle `json:"obstacles,omitempty"`
}

// Cautions is what to know of a task before it lands, beside its concerns.
type Cautions struct {
	NeverRead bool     `json:"neverRead,omitempty"`
	Debts     []string `json:"debts,omitempty"`
	// Failures are the reasons for a verdict of NO_GO.
	Failures []string `json:"failures,omitempty"`
}

// PlanLanding is a dry run for the tasks, if each still has the tree that was shown. It runs no check and no hook.
func PlanLanding(ctx context.Context, c *Caller, request LandRequest) (*LandPlan, error) {
	tasks, err := c.findToLand(ctx, request)
	if err != nil {
		return nil, err
	}
	plan, err := c.planLanding(ctx, request, tasks)
	if CodeOf(err) == errcode.Refused {
		return &LandPlan{Obstacles: c.obstaclesIn(err)}, nil
	}
	return plan, err
}

func (c *Caller) findToLand(ctx context.Context, request LandRequest) ([]*state.Task, error) {
	if err := cmp.Or(accessTo[ActionLand].check(c.role), request.check()); err != nil {
		return nil, err
	}
	return c.findShown(ctx, request.Tasks...)
}

// planLanding takes the tasks that were found for the request, in its order.
func (c *Caller) planLanding(ctx context.Context, request LandRequest, tasks []*state.Task) (*LandPlan, error) {
	options := request.options()
	options.DryRun = true
	landing, err := c.runner().Land(ctx, namesOf(idsOfRecords(tasks)), options)
	if err != nil {
		return nil, err
	}
	plan := &LandPlan{Landing: landing, Warnings: c.TakeNotices()}
	named := fmt.Appendf(nil, "%s %#v", landing.Digest(), options)
	for _, planned := range landing.Tasks {
		// The tasks were not locked when their trees were first compared.
		i := slices.IndexFunc(tasks, func(task *state.Task) bool { return task.ID == planned.ID })
		if i < 0 || planned.Tree != request.Tasks[i].Tree {
			return nil, changedSinceShown(planned.ID)
		}
		cautions := cautionsAbout(tasks[i])
		plan.Cautions = append(plan.Cautions, cautions)
		named = fmt.Appendf(named, " %q %q", cautions.Debts, cautions.Failures)
	}
	plan.ID = fmt.Sprintf("%x", sha256.Sum256(named))
	return plan, nil
}

func cautionsAbout(task *state.Task) Cautions {
	cautions := Cautions{NeverRead: task.Lineage.Seen.Snapshot == ""}
	switch {
	case task.Status == state.StatusNoGo || task.Verdict == state.VerdictNoGo:
		cautions.Failures = task.Reasons()
	case task.Verdict == state.VerdictTechDebt && task.Evidence != nil:
		cautions.Debts = task.Evidence.Debts()
	}
	return cautions
}
