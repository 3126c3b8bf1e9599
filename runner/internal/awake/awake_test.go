package awake

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestWaitingDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late := errors.New("late")
		var waiting atomic.Bool
		waiting.Store(true)
		ctx, cancel := WithLimit(t.Context(), 10*time.Second, late, waiting.Load)
		defer cancel()
		time.Sleep(time.Minute)
		waiting.Store(false)
		time.Sleep(9 * time.Second)
		require.NoError(t, ctx.Err())
		time.Sleep(2 * time.Second)
		require.ErrorIs(t, context.Cause(ctx), late)
	})
}

func TestZeroIsNoLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := WithLimit(t.Context(), 0, nil, nil)
		defer cancel()
		time.Sleep(time.Hour)
		require.NoError(t, ctx.Err())
	})
}
