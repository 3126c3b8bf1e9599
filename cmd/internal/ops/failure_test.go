package ops

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

func TestEachKindOfErrorHasItsStatuses(t *testing.T) {
	damaged := state.Refuse("damaged").Because(errcode.Damaged).WithHint("move it")
	for _, test := range []struct {
		err        error
		code       errcode.Code
		exit, http int
	}{
		{errors.New("disk full"), "internal", 1, 500},
		{state.Refuse("not now"), "refused", 1, 409},
		{fmt.Errorf("read: %w", state.Refuse("none").Because(state.ErrNotFound)), "not_found", 1, 404},
		{state.Refuse("running").Because(state.ErrBusy), "busy", 1, 409},
		{state.Refuse("what?").Because(errcode.Usage), "usage", 2, 400},
		{&config.UntrustedError{}, "untrusted", 1, 409},
		{ErrNeedsToken, "needs_token", 1, 401},
		{onlyTerminal.check(HTTPWithToken), "forbidden", 1, 403},
		{refusalIsInvalid(state.Refuse("no such line")), "invalid", 1, 400},
		{refusalIsInvalid(errors.New("disk full")), "internal", 1, 500},
		{damaged, "damaged", 1, 500},
		{recoded{damaged, errcode.Refused}, "damaged", 1, 500},
	} {
		assert.Equal(t, test.code, CodeOf(test.err), "%v", test.err)
		assert.Equal(t, Statuses{Exit: test.exit, HTTP: test.http}, StatusesOf(CodeOf(test.err)), "%v", test.err)
	}
}
