package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// table is a JSON object or TOML table in its written order. Its values are
// nil, bool, string, json.Number, []any or table (or a TOML date).
type table []member

type member struct {
	name  string
	value any
}

// MarshalJSON keeps the order, which a map would lose.
func (t table) MarshalJSON() ([]byte, error) {
	members := make([]string, len(t))
	for i, m := range t {
		members[i] = toJSON(m.name) + ":" + toJSON(m.value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// toJSON leaves "&&" and ">" in commands readable. A value that JSON cannot
// hold, which only a foreign TOML file can supply, is printed as Go prints it.
func toJSON(value any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// parseDocument reads data in the format that name's extension gives.
func parseDocument(name string, data []byte) (table, error) {
	if isTOML(name) {
		return decodeTOML(data)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	value, err := decodeJSON(data)
	if err != nil {
		return nil, err
	}
	t, ok := value.(table)
	if !ok {
		return nil, wrongType("a JSON object", value)
	}
	return t, nil
}

func isTOML(name string) bool { return strings.HasSuffix(name, ".toml") }

func decodeJSON(data []byte) (any, error) {
	// Unmarshal finds trailing text and runaway nesting; the token reader does not.
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := data[:max(syntax.Offset-1, 0)]
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(before, []byte("\n")), err)
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return nextValue(dec)
}

func nextValue(dec *json.Decoder) (any, error) {
	token, err := dec.Token()
	open, nested := token.(json.Delim)
	if err != nil || !nested {
		return token, err
	}
	items := []any{}
	for dec.More() {
		item, err := nextValue(dec)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := dec.Token(); err != nil {
		return nil, err
	}
	if open == '[' {
		return items, nil
	}
	t := table{}
	for pair := range slices.Chunk(items, 2) {
		name, _ := pair[0].(string)
		t = append(t, member{name, pair[1]})
	}
	return t, nil
}

func decodeTOML(data []byte) (table, error) {
	var root map[string]any
	meta, err := toml.Decode(string(data), &root)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		// The parser quotes a value that it cannot read, which may be a secret.
		message := regexp.MustCompile(`".*"`).ReplaceAllString(syntax.Message, `"…"`)
		return nil, fmt.Errorf("line %d: %s", syntax.Position.Line, message)
	} else if err != nil {
		return nil, err
	}
	order := tomlOrder{}
	for i, key := range slices.Backward(meta.Keys()) {
		// A table that is only implied, as a is by a.b, stands where its first key does.
		for n := range key {
			order[key[:n+1].String()] = i
		}
	}
	return order.table(nil, root), nil
}

// tomlOrder gives each key's position in its file.
type tomlOrder map[string]int

func (o tomlOrder) table(path toml.Key, values map[string]any) table {
	child := func(name string) toml.Key { return append(slices.Clip(path), name) }
	names := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(cmp.Compare(o[child(a).String()], o[child(b).String()]), cmp.Compare(a, b))
	})
	t := make(table, len(names))
	for i, name := range names {
		t[i] = member{name, o.value(child(name), values[name])}
	}
	return t
}

func (o tomlOrder) value(path toml.Key, value any) any {
	items := []any{}
	switch v := value.(type) {
	case int64, float64:
		return json.Number(fmt.Sprint(v))
	case map[string]any:
		return o.table(path, v)
	case []map[string]any:
		for _, item := range v {
			items = append(items, o.table(path, item))
		}
	case []any:
		for _, item := range v {
			items = append(items, o.value(path, item))
		}
	default:
		return value
	}
	return items
}
