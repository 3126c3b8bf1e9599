//go:build unix

package link

import (
	"context"
	"io"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The clock of these tests is simulated, so they take no time.

func TestIdleConnectionStaysUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(t)
		c := n.connect(t, Options{})
		time.Sleep(10 * silenceLimit)
		assert.True(t, c.Connected())
		c.Close()
		assert.Equal(t, 1, n.dials)
		assert.Equal(t, ErrClosed, c.Err())
	})
}

func TestSilentConnectionIsReplacedWithGrowingPauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked atomic.Int32
		options := Options{Dial: dialOnce(func(net.Conn) {})}
		options.Gone = func(context.Context) error {
			asked.Add(1)
			return nil
		}
		c, err := Connect(t.Context(), options)
		require.NoError(t, err)
		defer c.Close()

		time.Sleep(silenceLimit + 2*time.Second)
		assert.False(t, c.Connected())
		time.Sleep(time.Hour)
		assert.NoError(t, c.Err())
		fewest := int32(time.Hour / longestPause)
		assert.Greater(t, asked.Load(), fewest)
		assert.Less(t, asked.Load(), 2*fewest)
	})
}

func TestSleepIsNoticedOnWaking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		conn, err := openConnection(t.Context(), func(context.Context) (io.ReadWriteCloser, error) { return near, nil })
		require.NoError(t, err)
		var slept atomic.Int64
		go conn.watch(nil, func() time.Time { return time.Now().Add(time.Duration(slept.Load())) })
		synctest.Wait()

		slept.Store(int64(time.Hour))
		time.Sleep(2 * time.Second)
		assert.Equal(t, errSilent, context.Cause(conn.ctx))
	})
}

func TestStoppedProgramIsGivenUpDuringALongBreak(t *testing.T) {
	for name, answers := range map[string][]frame{
		"the request is not answered": nil,
		"the exit does not follow":    {message(kindAnswer, 2, answer{})},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, err := Connect(t.Context(), Options{Dial: dialOnce(func(far net.Conn) {
					reply(far, 1, message(kindAnswer, 1, answer{}))
					reply(far, 2, answers...)
				})})
				require.NoError(t, err)
				defer c.Close()
				p := start(t, c, Program{Argv: []string{"agent"}})
				p.Stop(time.Second)
				assert.Equal(t, -1, finish(t, p).Code)
				assert.Equal(t, ErrDisconnected, p.Err())
			})
		})
	}
}

func TestConnectGivesUpOnAContainerThatSaysNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		_, err := Connect(t.Context(), Options{Dial: func(context.Context) (io.ReadWriteCloser, error) { return near, nil }})
		assert.ErrorIs(t, err, ErrDisconnected)
	})
}
