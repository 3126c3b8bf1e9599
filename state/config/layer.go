package config

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	tomlFile    = "deckent.toml"
	jsonFile    = "config.json"
	settingsDir = ".deckent"
	projectJSON = settingsDir + "/" + jsonFile
)

type level int

const (
	defaultLevel level = iota
	userLevel
	projectLevel
	environmentLevel
)

// origin is where a value was set.
type origin struct {
	source string
	level  level
}

// layer is the content of one file or environment variable.
type layer struct {
	origin
	entries  []entry
	problems []problem
}

// entry is one valid assignment.
type entry struct {
	path   keyPath
	value  any
	policy policy
}

type problem struct {
	source, key, message string
}

func (p problem) String() string {
	parts := slices.DeleteFunc([]string{p.source, p.key, p.message}, func(s string) bool { return s == "" })
	return printable(strings.Join(parts, ": "))
}

// UserDir returns the folder of the user's own settings, ~/.deckent,
// or "" if the user has no home directory.
func UserDir() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, settingsDir)
}

// fileLayers reads the files, weakest first. With a home, the last is the one
// that Set writes.
func fileLayers(home string) []layer {
	var layers []layer
	userDir := UserDir()
	add := func(dir, name string, o origin) {
		layers = append(layers, readLayer(filepath.Join(dir, name), o))
	}
	if userDir != "" {
		add(userDir, tomlFile, origin{"~/" + settingsDir + "/" + tomlFile, userLevel})
		add(userDir, jsonFile, origin{"~/" + projectJSON, userLevel})
	}
	if home == "" {
		return layers
	}
	add(home, tomlFile, origin{tomlFile, projectLevel})
	if userDir != "" && sameFile(home, filepath.Dir(userDir)) {
		// In a repository of dotfiles, the project's JSON file is the user's own.
		return []layer{layers[0], layers[2], layers[1]}
	}
	add(home, projectJSON, origin{projectJSON, projectLevel})
	return layers
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func environmentLayers() []layer {
	var layers []layer
	for _, key := range []string{"mode", "agent", "executor", "language", "target", "max_workers", "api_token"} {
		name := "DECKENT_" + strings.ToUpper(key)
		typed := os.Getenv(name)
		if typed == "" {
			continue
		}
		l := layer{origin: origin{name, environmentLevel}}
		r, _ := keyPath{key}.rule()
		value, err := r.kind.parse(typed)
		l.add(entry{keyPath{key}, value, r.policy}, err)
		layers = append(layers, l)
	}
	return layers
}

func readLayer(path string, o origin) layer {
	l := layer{origin: o}
	doc, err := readDocument(path)
	if err != nil {
		l.report(nil, err.Error())
	}
	l.collect(nil, doc)
	return l
}

// collect checks the table at path and gathers its entries.
func (l *layer) collect(path keyPath, t table) {
	for _, m := range t {
		p := path.child(m.name)
		r, isKey := p.rule()
		inner, isTable := m.value.(table)
		switch {
		case m.value == nil:
		case isKey:
			value, err := r.kind.check(m.value)
			l.add(entry{p, value, r.policy}, err)
		case !p.known():
			// Deckent's JSON files have many keys that mean nothing here.
			if isTOML(l.source) {
				l.report(p, unknownKey(p))
			}
		case isTable:
			l.collect(p, inner)
		default:
			l.report(p, wrongType("a table", m.value).Error())
		}
	}
}

// add records e, unless its value was refused with err or it may not be set here.
func (l *layer) add(e entry, err error) {
	if err == nil {
		err = l.permit(e)
	}
	if err != nil {
		l.report(e.path, err.Error())
		return
	}
	l.entries = append(l.entries, e)
}

func (l *layer) permit(e entry) error {
	switch section := e.path[0]; {
	case e.policy == userOnly && l.level != userLevel:
		return errors.New("a project may not set this; put it in ~/.deckent/deckent.toml")
	case section == "agents" && (e.path[1] == auto || !agentNamePattern.MatchString(e.path[1])):
		return errors.New(`an agent's name is made of letters, digits, "-" and "_", and is not "auto"`)
	case section == "executors":
		return checkExecutorName(e.path[1])
	case section == "checks" && (e.path[1] == "" || printable(e.path[1]) != e.path[1]):
		return errors.New("a check needs a printable name")
	}
	return nil
}

func (l *layer) report(p keyPath, message string) {
	l.problems = append(l.problems, problem{l.source, p.String(), message})
}
