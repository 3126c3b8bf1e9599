package ops

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
)

// Who may use an operation: the terminal, HTTP with the token, HTTP, an HTTP reader, and MCP.
const (
	everyone      = "T K H R M"
	allButReaders = "T K H M"
	allButAgents  = "T K H"
	withToken     = "T K"
	tokenOrAgent  = "T K M"
	userAlone     = "T"
)

var rolesByLetter = map[string]Role{"T": Terminal, "K": HTTPWithToken, "H": HTTP, "R": HTTPReader, "M": MCP}

// operation is one use of a function of this package. Its name begins with that function's.
type operation struct {
	name, allowed string
	// given prepares a new world for each caller who is allowed. With nil, all share one that has a history.
	given func(*world)
	do    func(*world, *Caller) error
	// ends is the code that an allowed caller gets, where success would take more than a script.
	ends errcode.Code
	// takesProcess is for an operation that would take over the test's own process. Only its
	// refusals are tried here. Every script that starts a run, a sprint or a sandbox tries the rest.
	takesProcess bool
}

func only[Result any](_ Result, err error) error { return err }

// plain adapts an operation that takes nothing.
func plain[Result any](do func(context.Context, *Caller) (Result, error)) func(*world, *Caller) error {
	return func(w *world, c *Caller) error { return only(do(w.ctx, c)) }
}

// with adapts an operation that takes one value.
func with[Value, Result any](do func(context.Context, *Caller, Value) (Result, error), value Value) func(*world, *Caller) error {
	return func(w *world, c *Caller) error { return only(do(w.ctx, c, value)) }
}

// onTask adapts an operation that takes the name of a task.
func onTask[Result any](do func(context.Context, *Caller, string) (Result, error)) func(*world, *Caller) error {
	return func(w *world, c *Caller) error { return only(do(w.ctx, c, w.task)) }
}

// onTaskWith adapts an operation that takes the name of a task and one value.
func onTaskWith[Value, Result any](do func(context.Context, *Caller, string, Value) (Result, error), value Value) func(*world, *Caller) error {
	return func(w *world, c *Caller) error { return only(do(w.ctx, c, w.task, value)) }
}

func nothing(*world) {}

func ignore(state.Event) error { return nil }

func operations() []operation {
	return slices.Concat(readingOperations(), taskOperations(), sprintOperations(), projectOperations(), terminalOperations(), workerOperations(), screenOperations(),
		landingOperations(), briefingOperations(), syncOperations(), issueOperations())
}

func TestEveryOperationAsEveryCaller(t *testing.T) {
	shared := newWorld(t)
	shared.withHistory()
	for _, op := range operations() {
		t.Run(op.name, func(t *testing.T) {
			if op.given != nil {
				if testing.Short() {
					t.Skip("it prepares a repository for each caller")
				}
				t.Parallel()
			}
			checkRefusals(t, op, shared)
			if op.takesProcess {
				return
			}
			for letter := range strings.FieldsSeq(op.allowed) {
				w := op.prepare(t, shared)
				err := op.do(w, w.caller(rolesByLetter[letter]))
				if op.ends == "" {
					assert.NoError(t, err, "as %s", letter)
				} else if assert.Error(t, err, "as %s", letter) {
					assert.Equal(t, op.ends, CodeOf(err), "as %s: %v", letter, err)
				}
			}
		})
	}
}

func (op operation) prepare(t *testing.T, shared *world) *world {
	if op.given == nil {
		return shared
	}
	w := newWorld(t)
	op.given(w)
	return w
}

// checkRefusals asks as every caller who is not allowed. Those on HTTP are told if the token would help.
func checkRefusals(t *testing.T, op operation, shared *world) {
	if op.allowed == everyone {
		return
	}
	w := op.prepare(t, shared)
	before := w.contents()
	for letter, role := range rolesByLetter {
		if strings.Contains(op.allowed, letter) {
			continue
		}
		want := errcode.Forbidden
		if (role == HTTP || role == HTTPReader) && strings.Contains(op.allowed, "K") {
			want = errcode.NeedsToken
		}
		codes := []errcode.Code{want}
		if role == HTTPReader { // it may be asked for the token before the details are looked at
			codes = append(codes, errcode.NeedsToken)
		}
		if err := op.do(w, w.caller(role)); assert.Error(t, err, "as %s", letter) {
			assert.Contains(t, codes, CodeOf(err), "as %s: %v", letter, err)
		}
	}
	if _, err := os.Stat(filepath.Join(w.Dir, ".git/hold")); err != nil { // a sprint that runs changes things by itself
		assert.Equal(t, before, w.contents(), "a refusal changes nothing")
	}
}

func TestEveryOperationIsInTheTable(t *testing.T) {
	listed := map[string]bool{}
	for _, op := range operations() {
		listed[strings.Fields(op.name)[0]] = true
	}
	files, err := filepath.Glob("*.go")
	require.NoError(t, err)
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`(?m)^func ([A-Z]\w*)\([^)]*\*Caller`).FindAllSubmatch(source, -1) {
			found++
			assert.True(t, listed[string(match[1])], "add %s, of %s, to the table", match[1], file)
		}
	}
	assert.Len(t, listed, found)
}
