package tasklist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state/bounded"
)

var (
	// wrapping is a code fence, or a line of comment. Neither can be part of JSON.
	wrapping     = lazyPattern("(?mi)^[ \t]*(?:```(?:jsonc?)?|//.*)[ \t]*$")
	jsonStart    = lazyPattern(`^\s*(?:\[\s*)?\{\s*["}]`)
	markdownLine = lazyPattern(`(?m)^[ \t]*(?:#|[-*+] )`)
)

// IsJSON reports whether a file is meant to be JSON, even if it is damaged.
func IsJSON(text string) bool {
	return !markdownLine().MatchString(text) && jsonStart().MatchString(wrapping().ReplaceAllString(text, ""))
}

// CurrentTag returns the tag that Task Master has switched to, for its file .taskmaster/tasks/tasks.json.
func CurrentTag(tasksFile string) string {
	var saved struct {
		CurrentTag string `json:"currentTag"`
	}
	folder := filepath.Dir(filepath.Dir(tasksFile))
	if filepath.Base(folder) != ".taskmaster" {
		return ""
	}
	data, err := bounded.ReadFile(os.DirFS(folder), "state.json", 1<<20)
	if err != nil || json.Unmarshal(data, &saved) != nil {
		return ""
	}
	return saved.CurrentTag
}

// defaultTag is also what Task Master calls the one list of an older file.
const defaultTag = "master"

// ReadTaskMaster returns the tasks of one tag, and that tag. It is the wanted one if the file
// has that, or else the first with an open task, master before all. It is empty if the JSON has no list of tasks.
func ReadTaskMaster(text, wanted string, r Report) (tasks []*MasterTask, tag string) {
	text = wrapping().ReplaceAllString(text, "")
	lists, err := listsIn([]byte(text))
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		r.fail(1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), "the JSON is not valid: %v", err)
	}
	if len(lists) == 0 {
		return nil, ""
	}
	tag = chooseTag(lists, wanted)
	var others []string
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if name != tag {
			others = append(others, fmt.Sprintf("%q (%d open)", name, countOpen(lists[name])))
		}
	}
	if len(others) > 0 {
		r.warn(0, "only the tag %q is planned, and not %s; 'task-master use-tag' chooses another", tag, Some(others))
	}

	line := 1
	for _, raw := range lists[tag] {
		if at := strings.Index(text, string(raw)); at >= 0 {
			line += strings.Count(text[:at], "\n")
			text = text[at:]
		}
		var one record
		if err := json.Unmarshal(raw, &one); err != nil {
			r.fail(line, "this is not a task as Task Master writes one: %s", describe(err))
			continue
		}
		tasks = append(tasks, one.task(line, r))
	}
	return tasks, tag
}

// describe leaves out the names of Go's types.
func describe(err error) string {
	wrong := new(json.UnmarshalTypeError)
	if errors.As(err, &wrong) && wrong.Field != "" {
		return fmt.Sprintf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return `it must be an object with an "id" and a "title"`
}

// listsIn finds the lists of tasks, by tag.
func listsIn(data []byte) (map[string][]json.RawMessage, error) {
	var list []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		if err := json.Unmarshal(data, &list); err != nil {
			return nil, err
		}
		return map[string][]json.RawMessage{defaultTag: list}, nil
	}
	var top map[string]json.RawMessage
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, err
	}
	lists := map[string][]json.RawMessage{}
	if json.Unmarshal(top["tasks"], &list) == nil {
		lists[defaultTag] = list
	}
	for name, raw := range top {
		var tagged struct {
			Tasks []json.RawMessage `json:"tasks"`
		}
		if json.Unmarshal(raw, &tagged) == nil && tagged.Tasks != nil {
			lists[name] = tagged.Tasks
		}
	}
	return lists, nil
}

func chooseTag(lists map[string][]json.RawMessage, wanted string) string {
	if _, found := lists[wanted]; found && wanted != "" {
		return wanted
	}
	names := slices.Sorted(maps.Keys(lists))
	if _, found := lists[defaultTag]; found {
		names = slices.Insert(names, 0, defaultTag)
	}
	first := slices.IndexFunc(names, func(name string) bool { return countOpen(lists[name]) > 0 })
	return names[max(first, 0)]
}

func countOpen(list []json.RawMessage) (count int) {
	for _, raw := range list {
		var one record
		_ = json.Unmarshal(raw, &one) // a damaged task is reported if its tag is chosen
		if status, _ := one.status(); status == Open {
			count++
		}
	}
	return count
}
