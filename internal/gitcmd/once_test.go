package gitcmd

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnceAsksAgainOnlyAfterAnInterruption(t *testing.T) {
	t.Parallel()
	asked := 0
	question := func(ctx context.Context) (int, error) {
		asked++
		return asked, ctx.Err()
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()

	var once Once[int]
	_, err := once.Ask(interrupted, question)
	require.ErrorIs(t, err, context.Canceled)
	for range 2 {
		answer, err := once.Ask(t.Context(), question)
		require.NoError(t, err)
		require.Equal(t, 2, answer)
	}
}
