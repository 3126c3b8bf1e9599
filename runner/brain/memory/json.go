package memory

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"strings"
)

// without leaves the fields of an object that a struct has no place for.
func without(fields map[string]json.RawMessage, known ...string) map[string]json.RawMessage {
	maps.DeleteFunc(fields, func(key string, _ json.RawMessage) bool { return indexFold(known, key) >= 0 })
	return fields
}

func malformedJSON(name, text string, err error) error {
	line := func(offset int64) int { return strings.Count(text[:max(0, min(int(offset), len(text))-1)], "\n") + 1 }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return malformed(name, line(syntax.Offset), "this is not JSON: %v", syntax)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return malformed(name, line(wrong.Offset), "a JSON %s does not belong here", wrong.Value)
	}
	return malformed(name, 1, "%v", err)
}

// withExtra is the JSON of a struct, followed by the fields that it has no place for.
func withExtra(known any, extra map[string]json.RawMessage) string {
	data, _ := json.Marshal(known) // plain structs and parsed JSON cannot fail
	if len(extra) == 0 {
		return string(data)
	}
	more, _ := json.Marshal(extra)
	return string(data[:len(data)-1]) + "," + string(more[1:])
}

func indented(compact string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(compact), "", "  ") // it comes from withExtra
	return out.String() + "\n"
}
