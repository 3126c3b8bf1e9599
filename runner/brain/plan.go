package brain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// DirectivesFile is where a sprint's goal is written, at the top of the working tree.
const DirectivesFile = "DIRECTIVES.md"

// planLock keeps two plans or starts from overtaking each other.
const planLock = "plan"

// PlanOptions says what to plan.
type PlanOptions struct {
	// File replaces the working tree's DirectivesFile.
	File string
	// DryRun returns the plan without storing it.
	DryRun bool
}

// Plan turns the directives into a sprint of TODO tasks, which replaces any
// plan that has not started. It starts no worker.
func (b *Brain) Plan(ctx context.Context, options PlanOptions) (*Sprint, error) {
	settings, err := b.runner.Settings()
	if err != nil {
		return nil, err
	}
	document, err := b.readDirectives(options.File)
	if err != nil {
		return nil, err
	}
	plan, err := structuredPlan(document, settings)
	if err != nil {
		return nil, err
	}
	if options.DryRun {
		last, err := b.store.LastSprintNumber()
		sprint, tasks := plan.records(last+1, b.runner.Home)
		return b.view(ctx, sprint, tasks), err
	}

	lock, err := b.store.Lock(ctx, planLock)
	if err != nil {
		return nil, err
	}
	defer lock.Release()
	latest, err := b.idle()
	if err != nil {
		return nil, err
	}
	sprint, err := b.storePlan(plan, latest)
	if err != nil {
		return nil, err
	}
	return b.View(ctx, sprint)
}

func (b *Brain) readDirectives(file string) (*directives.Document, error) {
	if _, err := b.runner.HomeCheckout(); err != nil {
		return nil, err
	}
	name := cmp.Or(file, DirectivesFile)
	if file == "" {
		file = findFile(b.runner.Home, DirectivesFile)
	}
	data, err := readAtMost(file, 8<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, state.Refuse("there is no %s", name).Because(state.ErrNotFound).
			WithHint("write one with a heading such as '## Task 1: Add a login page' for each task, or run one task with 'git deckent run PROMPT'")
	} else if err != nil {
		return nil, err
	}
	document, err := directives.Parse(data)
	if err != nil {
		return nil, state.Refuse("%s: %v", name, err).Because(err).WithHint("mend the file, then check it with 'git deckent plan --dry-run'")
	}
	for _, warning := range document.Warnings {
		b.runner.Notice(state.Say("%s: %v", name, warning))
	}
	if document.Blank || len(document.Tasks) == 0 {
		return nil, noTasks(name, document)
	}
	return document, nil
}

func noTasks(name string, document *directives.Document) error {
	return state.Refuse("%s plans no task: %s", name, document.WhyEmpty).
		WithHint("give each task a heading such as '## Task 1: Add a login page'")
}

// findFile returns the path of a file in dir, in whichever letter case it was saved.
func findFile(dir, name string) string {
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), name) {
				return filepath.Join(dir, entry.Name())
			}
		}
	}
	return filepath.Join(dir, name)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// plan is a sprint that has no number yet. Its briefs name their dependencies
// by ids in sprint 0.
type plan struct {
	document *directives.Document
	mode     string
	briefs   []state.Brief
}

func structuredPlan(document *directives.Document, settings *config.Config) (*plan, error) {
	place := map[int]int{}
	for i, task := range document.Tasks {
		place[task.Number] = i + 1
	}
	p := &plan{document: document, mode: "structured"}
	var problems []string
	for _, task := range document.Tasks {
		brief := state.Brief{
			Title: task.Title, Description: cmp.Or(task.Description, task.Title),
			Model: cmp.Or(task.Model, settings.Active().DefaultModel), Effort: task.Effort, Priority: state.Priority(task.Priority),
			Reason: fmt.Sprintf("Task %d of the directives", task.Number),
			Scope:  state.Scope{Directories: task.Directories, FilesRead: task.FilesRead, FilesWrite: task.FilesWrite},
			GoNoGo: state.GoNoGo{GoCriteria: task.Criteria, NoGoCriteria: task.NoGo},
		}
		for _, number := range task.DependsOn {
			brief.Dependencies = append(brief.Dependencies, state.NewTaskID(0, place[number]))
		}
		if task.Provider != "" && task.Provider != "auto" {
			var err error
			if brief.Agent, err = runner.ChooseAgent(settings, task.Provider); err != nil {
				problems = append(problems, fmt.Sprintf("line %d: task %d: %v", task.Line, task.Number, err))
			}
		}
		for _, name := range task.Checks {
			i := slices.IndexFunc(settings.Checks, func(c config.Check) bool { return strings.EqualFold(c.Name, name) })
			if i < 0 {
				problems = append(problems, fmt.Sprintf("line %d: task %d: there is no check named %s", task.Line, task.Number, name))
				continue
			}
			brief.Checks = append(brief.Checks, settings.Checks[i].Name)
		}
		p.briefs = append(p.briefs, brief)
	}
	if len(problems) > 0 {
		return nil, state.Refuse("the directives name what the configuration lacks:\n%v", errors.New(strings.Join(problems, "\n"))).
			WithHint("see the agents and checks with 'git deckent config'")
	}
	return p, nil
}

// records gives the plan its number.
func (p *plan) records(number int, home string) (*state.Sprint, []*state.Task) {
	sprint := &state.Sprint{
		ID: state.SprintID(number), Number: number, Title: p.document.Title, Status: state.SprintPlanning, Phase: state.PhasePlan,
		PlanningMode: p.mode, Digest: p.document.Digest, Rules: p.document.Rules, Home: home,
	}
	renumber := func(ids []state.TaskID) (renumbered []state.TaskID) {
		for _, id := range ids {
			_, sequence := id.Numbers()
			renumbered = append(renumbered, state.NewTaskID(number, sequence))
		}
		return renumbered
	}
	tasks := make([]*state.Task, len(p.briefs))
	for i, brief := range p.briefs {
		brief.Dependencies = renumber(brief.Dependencies)
		tasks[i] = &state.Task{
			ID: state.NewTaskID(number, i+1), Brief: brief, SprintID: sprint.ID, State: state.Todo,
			BlockedBy: brief.Dependencies, Home: home,
		}
		tasks[i].Normalize()
		sprint.TaskIDs = append(sprint.TaskIDs, tasks[i].ID)
	}
	return sprint, tasks
}

// storePlan stores a plan in place of the latest sprint, if that never started.
// The same plan again keeps its ids. The caller holds planLock.
func (b *Brain) storePlan(p *plan, latest *state.Sprint) (*state.Sprint, error) {
	if latest != nil && latest.Status == state.SprintPlanning {
		stored, err := b.store.Tasks(latest.TaskIDs)
		if err != nil {
			return nil, err
		}
		_, again := p.records(latest.Number, b.runner.Home)
		if b.waitsFor(latest, p.document) && slices.EqualFunc(stored, again, samePlanned) {
			return latest, nil
		}
		if err := b.dropPlan(latest, stored); err != nil {
			return nil, err
		}
	}

	number, err := b.store.NextSprintNumber(0)
	if err != nil {
		return nil, err
	}
	// The sprint comes first and gets its digest last, so that a plan which was
	// cut short is found, and is never taken for whole.
	sprint, tasks := p.records(number, b.runner.Home)
	sprint.Digest = ""
	if err := b.store.CreateSprint(sprint); err != nil {
		return nil, err
	}
	for _, task := range tasks {
		if err := b.store.CreateTask(task); err != nil {
			return nil, err
		}
	}
	return b.store.EditSprint(sprint.ID, func(s *state.Sprint) { s.Digest = p.document.Digest })
}

// waitsFor reports whether the sprint is a plan of these directives that has not started.
func (b *Brain) waitsFor(sprint *state.Sprint, document *directives.Document) bool {
	return sprint != nil && sprint.Status == state.SprintPlanning && sprint.Digest == document.Digest && sprint.Home == b.runner.Home
}

func samePlanned(a, b *state.Task) bool {
	return a.State == b.State && reflect.DeepEqual(a.Brief, b.Brief)
}

// dropPlan forgets a plan, except for tasks that someone has spawned by hand.
func (b *Brain) dropPlan(sprint *state.Sprint, tasks []*state.Task) error {
	var spawned []state.TaskID
	for _, task := range tasks {
		if task.Path != "" || len(task.Runs) > 0 {
			spawned = append(spawned, task.ID)
		} else if err := b.store.DeleteTask(task.ID); err != nil {
			return err
		}
	}
	if len(spawned) == 0 {
		return b.store.DeleteSprint(sprint.ID)
	}
	_, err := b.store.EditSprint(sprint.ID, func(s *state.Sprint) {
		s.Status, s.Phase, s.TaskIDs, s.Digest = state.SprintComplete, state.PhaseComplete, spawned, ""
		s.Problem = "a newer plan replaced it"
	})
	return err
}
