package ops

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/git-deckent/git-deckent/state"
)

// maxNotices bounds what waits in a process that lives long, and never asks for them.
const maxNotices = 100

// noticeList keeps what the user should know although nothing went wrong.
type noticeList struct {
	// show, if set, also gets each notice as it arises.
	show func(state.Message)

	mu      sync.Mutex
	waiting []string
}

func (n *noticeList) add(message state.Message) {
	if n.show != nil {
		n.show(message)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.waiting) < maxNotices {
		n.waiting = append(n.waiting, message.String())
	}
}

func (n *noticeList) all() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.waiting)
}

// TakeNotices returns the warnings of the operations so far, each only once.
// They are a part of the result, and of a failure.
func (c *Caller) TakeNotices() []string {
	opened := c.opened.Load()
	if opened == nil {
		return nil
	}
	opened.notices.mu.Lock()
	defer opened.notices.mu.Unlock()
	taken := opened.notices.waiting
	opened.notices.waiting = nil
	return taken
}

// Encode makes a result into JSON, with the notices as the field "notices". A
// result that is not an object has no place for them, so they are returned instead.
func (c *Caller) Encode(result any) (data json.RawMessage, leftOver []string, err error) {
	data, err = Marshal(result)
	if err != nil {
		return nil, nil, err
	}
	notices := c.TakeNotices()
	if len(notices) == 0 || data[0] != '{' {
		return data, notices, nil
	}
	list, err := Marshal(notices)
	data = bytes.TrimSuffix(data, []byte("}"))
	if len(data) > len("{") {
		data = append(data, ',')
	}
	return fmt.Appendf(data, `"notices":%s}`, list), nil, err
}

// Marshal spares a reader the escapes that only HTML needs.
func Marshal(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}
