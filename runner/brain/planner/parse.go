package planner

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/brain/directives"
	"github.com/git-deckent/git-deckent/state"
)

// Parse reads and validates a model's answer. Any error is an [*Error].
func Parse(answer string, input Input) (*Result, error) {
	plan, err := extract(answer)
	if err != nil {
		return nil, &Error{[]string{err.Error()}}
	}
	r := &reader{input: input}
	result := &Result{Reasoning: r.text("reasoning", plan.Reasoning), ContextLines: input.contextLines()}
	var tasks []json.RawMessage
	if json.Unmarshal(plan.Tasks, &tasks) != nil || len(tasks) == 0 {
		r.fail("tasks must be a list of at least one task")
	} else if len(tasks) > maxTasks {
		r.fail("there are %d tasks, and the most is %d", len(tasks), maxTasks)
		return nil, &Error{r.problems}
	}

	result.Briefs = make([]state.Brief, len(tasks))
	nodes := make([]node, len(tasks))
	for i, raw := range tasks {
		r.task = i + 1
		var task taskJSON
		if r.object("it", raw, &task) {
			result.Briefs[i] = r.brief(task)
			nodes[i] = node{
				id: r.text("id", task.ID), title: result.Briefs[i].Title,
				written: slices.Concat(r.list("dependencies", task.Dependencies), r.list("dependsOn", task.DependsOn)),
			}
		}
	}
	for i, numbers := range r.link(nodes) {
		for _, number := range numbers {
			result.Briefs[i].Dependencies = append(result.Briefs[i].Dependencies, state.NewTaskID(0, number))
		}
	}
	if len(r.problems) > 0 {
		return nil, &Error{r.problems}
	}
	return result, nil
}

// brief copies field by field, so that an answer can set nothing else.
func (r *reader) brief(task taskJSON) state.Brief {
	level := func(field string, raw json.RawMessage, choices ...string) string {
		value := cmp.Or(r.text(field, raw), "normal")
		if strings.EqualFold(value, "medium") {
			value = "normal"
		}
		return r.choose(field, value, choices)
	}
	brief := state.Brief{
		Title:       strings.Join(strings.Fields(r.text("title", task.Title)), " "),
		Description: r.text("description", task.Description),
		Model:       cmp.Or(r.choose("model", r.text("model", task.Model), r.input.models()), r.input.DefaultModel),
		Effort:      level("effort", task.Effort, "low", "normal", "high"),
		Priority:    state.Priority(level("priority", task.Priority, "CRITICAL", "HIGH", "NORMAL", "LOW")),
		Reason:      r.text("reason", task.Reason),
		Scope:       r.scope(task.Scope),
		GoNoGo:      r.criteria(task.GoNoGo),
		Agent:       r.choose("agent", r.text("agent", task.Agent), r.input.Agents),
	}
	brief.Description = cmp.Or(brief.Description, brief.Title)
	if brief.Title == "" {
		r.fail("title is missing")
	}
	if len(r.list("command", task.Command)) > 0 {
		r.fail("a task cannot have a command: say what to do in its description")
	}
	return brief
}

func (r *reader) criteria(raw json.RawMessage) state.GoNoGo {
	var written struct{ GoCriteria, NoGoCriteria, TechDebtAcceptable json.RawMessage }
	r.object("goNogo", raw, &written)
	criteria := state.GoNoGo{
		GoCriteria:   r.text("goCriteria", written.GoCriteria),
		NoGoCriteria: r.text("noGoCriteria", written.NoGoCriteria),
	}
	// The field's name invites a yes or a no.
	switch string(written.TechDebtAcceptable) {
	case "true":
		criteria.TechDebtAcceptable = "Some debt is acceptable."
	case "false":
		criteria.TechDebtAcceptable = "None."
	default:
		criteria.TechDebtAcceptable = r.text("techDebtAcceptable", written.TechDebtAcceptable)
	}
	return criteria
}

func (r *reader) scope(raw json.RawMessage) (scope state.Scope) {
	var written struct{ Directories, FilesRead, FilesWrite json.RawMessage }
	r.object("scope", raw, &written)
	folders := r.paths("directories", written.Directories)
	// A file that is called a file stays one, even with no extension.
	for _, path := range r.paths("filesWrite", written.FilesWrite) {
		if strings.HasSuffix(path, "/") {
			folders = append(folders, path)
		} else {
			scope.FilesWrite = append(scope.FilesWrite, path)
		}
	}
	folders, files, err := directives.SplitScope(folders)
	if err != nil {
		r.fail("scope: %v", err)
	}
	for _, file := range files {
		scope.FilesWrite = addOnce(scope.FilesWrite, file)
	}
	scope.Directories = folders
	scope.FilesRead = r.paths("filesRead", written.FilesRead)
	return scope
}

func (r *reader) paths(field string, raw json.RawMessage) (paths []string) {
	for _, written := range r.list(field, raw) {
		if len(written) > maxPath {
			r.fail("%s: path %.60q is longer than %d bytes", field, written, maxPath)
			continue
		}
		path, err := directives.CleanPath(written)
		// Cleaning can uncover quotes, which SplitScope would take off unchecked.
		for before := written; err == nil && path != before; {
			before = path
			path, err = directives.CleanPath(path)
		}
		switch {
		case err != nil:
			r.fail("%s: %v", field, err)
		case slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git"):
			r.fail("%s: path %q is under .git", field, written)
		default:
			paths = addOnce(paths, path)
		}
	}
	return paths
}

func addOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
