package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

// table is a table of a JSON or TOML file. No struct would do, since keys that we do not know must survive.
type table = map[string]any

// document is a manifest in JSON or TOML. Its keys are given as paths with a space between the names.
type document struct {
	decode func(string) (table, error)
	encode func(table) ([]byte, error)
	// judging matches the keys that say how tests and linters run.
	judging lazy.Regexp
	// members matches the lists of packages that are tested. They may grow.
	members lazy.Regexp
	// required matches the tables and lists of dependencies, and redirected those that say where one comes from.
	required, redirected lazy.Regexp
}

func keys(pattern string) lazy.Regexp { return lazy.Compile(`^(` + pattern + `)$`) }

var packageJSON = document{
	decode: decodePackageJSON,
	encode: func(t table) ([]byte, error) { return json.MarshalIndent(t, "", "  ") },
	judging: keys(`scripts|config|wireit|jest|mocha|ava|tap|jasmine|vitest|nyc|c8|babel|xo|standard|eslintConfig|eslintIgnore|prettier|stylelint|` +
		`packageManager|pnpm executionEnv`),
	members:    keys(`workspaces( packages)?`),
	required:   keys(`(dev|optional|peer)?[dD]ependencies`),
	redirected: keys(`(pnpm )?(overrides|resolutions|patchedDependencies)`),
}

var pyproject = document{
	decode: decodeTOML,
	encode: func(t table) ([]byte, error) { return toml.Marshal(t) },
	judging: keys(`tool (pytest|coverage|tox|nox|ruff|mypy|pyright|basedpyright|ty|pylint|flake8|black|isort|poe|taskipy|hatch envs|pdm scripts|pixi tasks)|` +
		`(project entry-points|tool poetry plugins) pytest11|(project|tool poetry) scripts (pytest|python|ruff|mypy)`),
	members: keys(`tool uv workspace members`),
	required: keys(`project dependencies|(project optional-dependencies|dependency-groups|tool pdm dev-dependencies) \S+|tool uv dev-dependencies|` +
		`tool poetry (group \S+ |dev-)?dependencies`),
	redirected: keys(`tool uv (sources|override-dependencies)`),
}

var cargo = document{
	decode:     decodeTOML,
	encode:     pyproject.encode,
	judging:    keys(`test|lib (test|doctest|harness|path)|package autotests|(workspace )?lints|profile (test|dev)|workspace exclude`),
	members:    keys(`workspace (default-)?members|features default`),
	required:   keys(`(workspace |target .* )?(dev-|build-)?dependencies`),
	redirected: keys(`patch \S+|replace`),
}

func decodeTOML(text string) (table, error) {
	decoded := table{}
	_, err := toml.Decode(text, &decoded)
	return decoded, err
}

// decodePackageJSON leaves as they are the tables in which the order of keys has a meaning.
func decodePackageJSON(text string) (table, error) {
	if text == "" {
		return table{}, nil
	}
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	var ordered map[string]json.RawMessage
	if err := json.Unmarshal(data, &ordered); err != nil {
		return nil, err
	}
	decoded := table{}
	err := json.Unmarshal(data, &decoded)
	for _, key := range []string{"exports", "imports", "typesVersions", "jest"} {
		if ordered[key] != nil {
			decoded[key] = ordered[key]
		}
	}
	return decoded, err
}

func (d document) restore(before, after string) string {
	old, oldErr := d.decode(before)
	now, err := d.decode(after)
	if oldErr != nil || err != nil {
		return before // in doubt, all of it judges
	}
	restored := d.restoreTable("", old, now, before)
	if reflect.DeepEqual(restored, now) {
		return after
	}
	text, err := d.encode(restored)
	if err != nil || reflect.DeepEqual(restored, old) {
		return before
	}
	return string(text) + "\n"
}

// restoreTable returns a copy of now, with the parts that judge as they are in old.
func (d document) restoreTable(at string, old, now table, before string) table {
	restored := table{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now))) {
		value := d.restoreValue(strings.TrimSpace(at+" "+name), old[name], now[name], before)
		if (d.required.MatchString(at) || d.redirected.MatchString(at)) && isGuarded(name, now[name], before) {
			value = old[name]
		}
		if value != nil {
			restored[name] = value
		}
	}
	return restored
}

func (d document) restoreValue(key string, old, now any, before string) any {
	oldTable, wasTable := old.(table)
	nowTable, isTable := now.(table)
	oldList, _ := old.([]any)
	nowList, isList := now.([]any)
	switch {
	case d.judging.MatchString(key):
		return old
	case key == "bin" && strings.Count(fmt.Sprint(now), ":false") > strings.Count(fmt.Sprint(old), ":false"):
		return old // Cargo's "test = false" and the like
	case d.members.MatchString(key) && (old == nil && strings.Contains(key, "default-") || len(without(oldList, nowList)) > 0):
		return old
	case isTable || wasTable && now == nil:
		if restored := d.restoreTable(key, oldTable, nowTable, before); len(restored) > 0 || isTable && len(nowTable) == 0 {
			return restored
		}
		return nil
	case (d.required.MatchString(key) || d.redirected.MatchString(key)) && (isList || now == nil):
		return restoreRequirements(oldList, nowList, now, before)
	}
	return now
}

// restoreRequirements is for a list of Python requirements. It returns unchanged if no runner in it differs.
func restoreRequirements(old, now []any, unchanged any, before string) any {
	isOther := func(item any) bool { return !isGuarded(requirementName(item), item, before) }
	lost := slices.DeleteFunc(without(old, now), isOther)
	gained := slices.DeleteFunc(without(now, old), isOther)
	if len(lost)+len(gained) == 0 {
		return unchanged
	}
	return append(without(now, gained), lost...)
}

func without(list, others []any) []any {
	return slices.DeleteFunc(slices.Clone(list), func(item any) bool {
		return slices.ContainsFunc(others, func(other any) bool { return reflect.DeepEqual(item, other) })
	})
}

// isGuarded reports whether a dependency must stay as it was: a runner that the project
// had already, or a new one that could be anything.
func isGuarded(name string, source any, before string) bool {
	return isRunner(name) && (mentions(before, name) || fromElsewhere.MatchString(fmt.Sprint(source)))
}

func mentions(text, name string) bool {
	return lazy.Compile(`(?i)(^|[^\w@/-])` + regexp.QuoteMeta(name) + `($|[^\w/-])`).MatchString(text)
}

var leadingName = lazy.Compile(`^\s*([A-Za-z0-9][\w.-]*)`)

func requirementName(item any) string {
	text, _ := item.(string)
	name := strings.TrimSpace(leadingName().FindString(text))
	return strings.ToLower(strings.ReplaceAll(name, "_", "-"))
}

func (d document) dependencies(text string) []string {
	decoded, _ := d.decode(text)
	return d.dependenciesIn("", decoded)
}

func (d document) dependenciesIn(key string, value any) (names []string) {
	required := d.required.MatchString(key)
	switch value := value.(type) {
	case table:
		if required {
			return slices.Collect(maps.Keys(value))
		}
		for name, inner := range value {
			names = append(names, d.dependenciesIn(strings.TrimSpace(key+" "+name), inner)...)
		}
	case []any:
		for _, item := range value {
			if name := requirementName(item); required && name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}
