package land

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestOwnerOf(t *testing.T) {
	claims := []claim{
		{task: "cleaned", changed: []string{"frozen"}},
		{task: "last", canFollow: true, changed: []string{"both", "first's lines", "tangled"}, unfit: []string{"first's lines", "tangled"}},
		{task: "first", canFollow: true, changed: []string{"own", "both", "first's lines", "tangled", "frozen"}, unfit: []string{"tangled"}},
	}
	for path, owner := range map[string]state.TaskID{
		"own": "first", "both": "last", "first's lines": "first", "tangled": "last", "new": "last", "frozen": "",
	} {
		assert.Equal(t, owner, ownerOf(path, claims), path)
	}
}
