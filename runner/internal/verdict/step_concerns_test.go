package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/runner/internal/judging"
)

func TestWhatMayMakeCIAskLess(t *testing.T) {
	for name, test := range map[string]struct {
		role          judging.Role
		before, after string
		want          bool
	}{
		"changed code":          {judging.Code, "a\n", "b\n", false},
		"a new test":            {judging.Test, "", "a\n", false},
		"added lines":           {judging.Test, "a\nb\n", "a\nnew\nb\nnew\n", false},
		"other spacing":         {judging.Test, "a=1\n\n\nb", "\ta = 1\r\nb\n", false},
		"a changed line":        {judging.Test, "want 5\n", "want 6\n", true},
		"one of two like lines": {judging.Test, "a\na\n", "a\n", true},
		"a deleted fixture":     {judging.Data, "a\n", "", true},
		"new settings":          {judging.Configuration, "", "disable: all\n", true},
	} {
		change := judging.Change{Before: test.before, After: test.after}
		if test.before != "" {
			change.Old.ID = "blob"
		}
		assert.Equal(t, test.want, mayAskLess(change, test.role), name)
	}
}
