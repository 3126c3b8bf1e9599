package land

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
)

func TestAgentInContainerIsOfferedNoCommandThatNeedsTheStore(t *testing.T) {
	task := &state.Task{ID: "000-001"}
	task.Lineage.Base = "c0ffee"
	task.Lineage.Choices = []state.Choice{{Path: "logo.png"}}
	told := func() string { return fmt.Sprint(HowAgentChooses(task, []string{"logo.png"})) }
	assert.Contains(t, told(), "git deckent update 000-001 --keep-task logo.png")

	task.Executor = "box"
	assert.NotContains(t, told(), "git deckent")
	assert.Contains(t, told(), "the commit c0ffee")
}
