package pulls

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// maxSlug is how many bytes of a title go into the name of a branch.
const maxSlug = 40

// namedTasks reads the tasks that the names stand for. inSprint has those that were named only through their sprint.
func namedTasks(ctx context.Context, r *runner.Runner, names []string) (tasks []*state.Task, inSprint map[state.TaskID]bool, err error) {
	inSprint = map[state.TaskID]bool{}
	for _, name := range names {
		ids, isSprint, err := idsOf(r.Store, name)
		if err != nil {
			return nil, nil, err
		}
		for _, id := range ids {
			task, err := r.Task(ctx, id)
			if err != nil {
				return nil, nil, err
			}
			tasks = append(tasks, task)
			if _, seen := inSprint[id]; !seen || !isSprint {
				inSprint[id] = isSprint
			}
		}
	}
	return runner.InLandingOrder(tasks), inSprint, nil
}

func idsOf(store *state.Store, name string) (ids []state.TaskID, isSprint bool, err error) {
	if _, isSprint := state.SprintNumber(name); isSprint {
		sprint, err := store.Sprint(name)
		if err != nil {
			return nil, true, err
		}
		return sprint.TaskIDs, true, nil
	}
	task, err := store.FindTask(name)
	if err != nil {
		return nil, false, err
	}
	return []state.TaskID{task.ID}, false, nil
}

// Existing returns those of the named tasks that have a pull request. No name stands for all that are not cleaned.
func Existing(ctx context.Context, r *runner.Runner, names []string) ([]*state.Task, error) {
	tasks, _, err := namedTasks(ctx, r, names)
	if len(names) == 0 {
		tasks, err = r.Store.LiveTasks()
	}
	return slices.DeleteFunc(tasks, func(task *state.Task) bool { return task.PullRequest == nil }), err
}

// freeName chooses a name that no branch has, here or on the remote. Task IDs repeat from clone to clone, so one may well be taken.
func (p *Publisher) freeName(ctx context.Context, b *Branch) (string, error) {
	refs, err := p.Runner.Repo.Refs(ctx, "refs/heads/deckent")
	if err != nil {
		return "", err
	}
	taken := slices.Collect(maps.Keys(p.tips))
	for _, ref := range refs {
		taken = append(taken, strings.TrimPrefix(ref.Name, "refs/heads/"))
	}
	for _, task := range b.Tasks {
		taken = append(taken, branchName(task))
	}
	return firstFree(wantedName(b.Tasks), taken), nil
}

func wantedName(tasks []*state.Task) string {
	if sprint := sharedSprint(tasks); sprint != "" {
		return "deckent/" + sprint
	}
	return strings.TrimSuffix("deckent/"+string(tasks[0].ID)+"-"+slug(runner.Redacted(tasks[0].Title)), "-")
}

// sharedSprint is empty unless there are several tasks, and all are of one sprint.
func sharedSprint(tasks []*state.Task) string {
	if len(tasks) < 2 || slices.ContainsFunc(tasks, func(t *state.Task) bool { return t.SprintID != tasks[0].SprintID }) {
		return ""
	}
	return tasks[0].SprintID
}

// firstFree numbers a name until it is free, also on a disk that ignores case.
func firstFree(wanted string, taken []string) string {
	name := wanted
	isInTheWay := func(other string) bool { return strings.HasPrefix(strings.ToLower(other)+"/", name+"/") }
	for number := 2; slices.ContainsFunc(taken, isInTheWay); number++ {
		name = fmt.Sprintf("%s-%d", wanted, number)
	}
	return name
}

// slug keeps the first words of a title, in plain letters and digits.
func slug(title string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			return r
		case r == 'ı':
			return 'i'
		case unicode.Is(unicode.Mn, r): // an accent
			return -1
		}
		return ' '
	}, norm.NFD.String(strings.ToLower(title)))
	words := strings.Join(strings.Fields(plain), "-")
	if len(words) <= maxSlug {
		return words
	}
	if end := strings.LastIndexByte(words[:maxSlug+1], '-'); end > 0 {
		return words[:end]
	}
	return words[:maxSlug]
}
