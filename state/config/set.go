package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Set writes the dotted key to the project's .deckent/config.json, keeping the
// rest of the file and its order. The value is text as typed on a command line;
// "null" removes the key.
//
// A change that would add a problem is refused with a *ValidationError.
// Problems with other keys do not stop it, so they can be repaired one by one.
func Set(home, key, value string) error { return SetAll(home, map[string]string{key: value}) }

// SetAll is [Set] for several keys. If one is refused, none is written.
func SetAll(home string, values map[string]string) error {
	keys := slices.Sorted(maps.Keys(values))
	if home == "" {
		return fmt.Errorf("set %s: not in a project", strings.Join(keys, ", "))
	}
	paths := make([]keyPath, len(keys))
	parsed := make([]any, len(keys))
	var problems []problem
	for i, key := range keys {
		var err error
		paths[i] = splitKey(key)
		parsed[i], err = parseTyped(paths[i], values[key])
		if err != nil {
			problems = append(problems, problem{key: key, message: err.Error()})
		}
	}
	if len(problems) > 0 {
		return invalid(problems...)
	}
	unlock, err := lockSettings()
	if err != nil {
		return fmt.Errorf("lock %s: %w", projectJSON, err)
	}
	defer unlock()

	doc, err := readDocument(filepath.Join(home, projectJSON))
	if err != nil {
		return invalid(problem{source: projectJSON, message: err.Error()})
	}
	for i, p := range paths {
		doc = doc.with(p, 0, parsed[i])
	}
	data, err := formatJSON(doc)
	if err != nil {
		return fmt.Errorf("encode %s: %w", projectJSON, err)
	}
	if err := checkChange(home, paths, data); err != nil {
		return err
	}
	if err := replaceFile(home, data, slices.Contains(keys, "api_token")); err != nil {
		return fmt.Errorf("write %s: %w", projectJSON, err)
	}
	return nil
}

// parseTyped returns nil for a removal, which a whole table may also take.
func parseTyped(p keyPath, value string) (any, error) {
	r, isKey := p.rule()
	switch {
	case !p.known():
		return nil, errors.New(unknownKey(p))
	case value == "null":
		return nil, nil
	case !isKey:
		return nil, errors.New("is a table; set one of the keys inside it")
	}
	return r.kind.parse(value)
}

// with returns t, which lies depth tables along p, with value stored at p.
// It changes every spelling of the key, so that none can override the new value.
func (t table) with(p keyPath, depth int, value any) table {
	matches := func(m member) bool { return p[:depth].child(m.name)[depth] == p[depth] }
	last := depth == len(p)-1
	if value == nil && last {
		return slices.DeleteFunc(t, matches)
	}
	if value != nil && !slices.ContainsFunc(t, matches) {
		t = append(t, member{name: p[depth]})
	}
	for i, m := range t {
		switch inner, _ := m.value.(table); {
		case !matches(m):
		case last:
			t[i].value = value
		default:
			t[i].value = inner.with(p, depth+1, value)
		}
	}
	return t
}

// checkChange leaves the environment out: the files must be valid without it.
func checkChange(home string, paths []keyPath, data []byte) error {
	doc, err := parseDocument(projectJSON, data)
	if err != nil {
		return fmt.Errorf("encode %s: %w", projectJSON, err)
	}
	layers := fileLayers(home)
	_, before := merge(layers)

	changed := &layers[len(layers)-1]
	*changed = layer{origin: changed.origin}
	changed.collect(nil, doc)
	_, after := merge(layers)

	after = slices.DeleteFunc(after, func(q problem) bool {
		ours := q.source == changed.source && slices.ContainsFunc(paths, func(p keyPath) bool { return q.key == p.String() })
		return !ours && slices.ContainsFunc(before, func(old problem) bool {
			return old.source == q.source && old.key == q.key
		})
	})
	if len(after) > 0 {
		return invalid(after...)
	}
	return nil
}
