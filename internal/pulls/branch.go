package pulls

import (
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Branch is the tasks that share a pull request, in landing order.
type Branch struct {
	// Name is empty until one has been chosen.
	Name  string
	Tasks []*state.Task
}

// Pull returns the record of the branch's pull request, or nil if the branch has not been pushed.
func (b *Branch) Pull() *state.PullRequest {
	for _, task := range b.Tasks {
		if task.PullRequest != nil && task.PullRequest.Branch == b.Name {
			return task.PullRequest
		}
	}
	return nil
}

// IDs lists the branch's tasks.
func (b *Branch) IDs() (ids []state.TaskID) {
	for _, task := range b.Tasks {
		ids = append(ids, task.ID)
	}
	return ids
}

// on returns the branch on which this one is stacked, or "".
func (b *Branch) on() string {
	for _, task := range b.Tasks {
		if task.Published != nil && task.Published.Branch == b.Name {
			return task.Published.On
		}
	}
	return ""
}

func (b *Branch) is(pullState state.PullState) bool {
	return b.Pull() != nil && b.Pull().State == pullState
}

func (b *Branch) hasAny(ids []state.TaskID) bool {
	return slices.ContainsFunc(b.Tasks, func(task *state.Task) bool { return slices.Contains(ids, task.ID) })
}

// typed is the branch's tasks as the arguments of a command.
func (b *Branch) typed() string { return strings.Join(namesOf(b.IDs()), " ") }

func namesOf(ids []state.TaskID) (names []string) {
	for _, id := range ids {
		names = append(names, string(id))
	}
	return names
}

// isActive reports whether there is a pull request, and it is neither merged nor closed.
func isActive(pull *state.PullRequest) bool {
	return pull != nil && (pull.State == state.PullOpen || pull.State == state.PullPushed)
}

// branchName names the branch that has the task's work. An active pull request goes before a later landing elsewhere.
func branchName(task *state.Task) string {
	switch {
	case isActive(task.PullRequest), task.PullRequest != nil && task.Published == nil:
		return task.PullRequest.Branch
	case task.Published != nil:
		return task.Published.Branch
	}
	return ""
}

// Branches reads the pull requests of the publisher's tasks afresh, parents first.
func (p *Publisher) Branches() ([]*Branch, error) {
	all, err := p.allBranches()
	return slices.DeleteFunc(all, func(b *Branch) bool { return b.Pull() == nil || !b.hasAny(p.IDs) }), err
}

// allBranches reads every branch for the target, pushed or not, parents first. A cleaned
// task counts if it is one of the publisher's, or if a live one is built on it.
func (p *Publisher) allBranches() (all stack, err error) {
	tasks, err := p.Runner.Store.LiveTasks()
	if err != nil {
		return nil, err
	}
	wanted := slices.Clone(p.IDs)
	for _, task := range tasks {
		for _, work := range task.Lineage.Inherited {
			wanted = append(wanted, work.Task)
		}
	}
	for _, id := range wanted {
		if id == "" || slices.ContainsFunc(tasks, func(t *state.Task) bool { return t.ID == id }) {
			continue
		}
		if task, err := p.task(id); err == nil && task.PullRequest != nil {
			tasks = append(tasks, task)
		}
	}
	for _, task := range runner.InLandingOrder(tasks) {
		p.pretend(task)
		name := branchName(task)
		if name == "" || task.Target != p.Target || isActive(task.PullRequest) && task.PullRequest.Remote != p.Head.Name {
			continue
		}
		if all.find(name) == nil {
			all = append(all, &Branch{Name: name})
		}
		b := all.find(name)
		b.Tasks = append(b.Tasks, task)
	}
	all.sort()
	return all, nil
}

func (p *Publisher) task(id state.TaskID) (*state.Task, error) {
	task, err := p.Runner.Store.Task(id)
	if err == nil {
		p.pretend(task)
	}
	return task, err
}

func (p *Publisher) pretend(task *state.Task) {
	if pull := p.pretended[task.ID]; pull != nil {
		task.PullRequest = pull
	}
	for _, landing := range p.planned {
		for _, landed := range landing.Tasks {
			if landed.ID == task.ID {
				task.Published = &state.Published{Branch: landing.Branch, On: landing.On, Tree: landed.Tree}
			}
		}
	}
}

// reread brings the branch's tasks up to date.
func (p *Publisher) reread(b *Branch) error {
	for i, id := range b.IDs() {
		task, err := p.task(id)
		if err != nil {
			return err
		}
		b.Tasks[i] = task
	}
	return nil
}
