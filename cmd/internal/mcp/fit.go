package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

const (
	// maxResult bounds every result, in bytes, to leave room in a model's context.
	maxResult = 32 << 10
	// maxPage is the part of a result that a page of a diff or a log may take.
	maxPage = 18 << 10
	// pagedField is never cut, since the next page starts where it ends.
	pagedField = "patch"
)

// encode makes a result that fits, or a failure. Either has the call's notices in it.
func (c *call) encode(value any, err error) (json.RawMessage, error) {
	var data json.RawMessage
	if err == nil {
		data, _, err = c.caller.Encode(value)
	}
	if err == nil {
		data, err = fit(data, maxResult)
	}
	if err != nil {
		return nil, c.explain(err)
	}
	return data, nil
}

// fit takes the middle out of an object's longest texts and lists until it has
// at most limit bytes. Its field "truncated" then says what is missing.
func fit(data json.RawMessage, limit int) (json.RawMessage, error) {
	if len(data) <= limit {
		return data, nil
	}
	var whole map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&whole); err != nil {
		return nil, err
	}
	for size := limit; size >= 4; size = size * 3 / 4 {
		cut := cutter{textSize: max(size, 200), listSize: size / 2, gaps: map[string]int{}}
		shorter := cut.object("", whole)
		shorter["truncated"] = cut.gaps
		if data, err := ops.Marshal(shorter); err != nil || len(data) <= limit {
			return data, err
		}
	}
	return nil, state.Refuse("the result has %d bytes, and cannot be cut to fit", len(data)).WithHint("read it with the command line and --json")
}

// cutter counts in gaps the bytes or elements that it left out, by dotted path.
type cutter struct {
	textSize, listSize int
	gaps               map[string]int
}

func (c cutter) object(path string, fields map[string]any) map[string]any {
	shorter := make(map[string]any, len(fields))
	for name, value := range fields {
		shorter[name] = value
		if path+name != pagedField {
			shorter[name] = c.value(path+name, value)
		}
	}
	return shorter
}

func (c cutter) value(path string, value any) any {
	switch v := value.(type) {
	case map[string]any:
		return c.object(path+".", v)
	case string:
		if len(v) > c.textSize {
			c.gaps[path] += len(v) - c.textSize
		}
		return clip(v, c.textSize)
	case []any:
		over := max(0, len(v)-c.listSize)
		head := min(len(v), c.listSize/2)
		if over > 0 {
			c.gaps[path] += over
		}
		shorter := state.OrEmpty(slices.Concat(v[:head], v[head+over:]))
		for i := range shorter {
			shorter[i] = c.value(path+".*", shorter[i])
		}
		return shorter
	}
	return value
}

// clip keeps both ends of a text that is longer than size: a failure is often at the end.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	half := (size - 50) / 2
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[... %d bytes left out ...]\n%s", text[:half], len(text)-2*half, text[len(text)-half:]), "")
}
