package launch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

func TestRunGivesTheFolderAndTheEnvironment(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "here"), nil, 0o600))
	var output strings.Builder
	exit, err := New("MARKER=mine").Run(t.Context(), Request{
		Purpose: Check, Argv: proc.ShellArgv("echo * $GIVEN $MARKER; exit 3"), Dir: dir, Env: []string{"GIVEN=given"}, Stdout: &output,
	})
	require.NoError(t, err)
	assert.Equal(t, 3, exit.Code)
	assert.Equal(t, "here given mine\n", output.String())
}

func TestRunStartsNothingOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	// An attempt to start this program would give another error.
	_, err := New("MARKER=mine").Run(ctx, Request{Purpose: Check, Argv: []string{"./missing"}, Dir: t.TempDir()})
	assert.ErrorIs(t, err, context.Canceled)
}
