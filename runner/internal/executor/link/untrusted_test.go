//go:build unix

package link

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// dialOnce leads to a stand-in for the resident, which welcomes the host, plays its part and falls silent.
func dialOnce(play func(far net.Conn)) func(context.Context) (io.ReadWriteCloser, error) {
	used := false
	return func(context.Context) (io.ReadWriteCloser, error) {
		if used {
			return nil, net.ErrClosed
		}
		used = true
		near, far := net.Pipe()
		go func() {
			fmt.Fprintf(far, "%s%d\n", greeting, Protocol)
			_, _ = readFrame(far)
			_ = writeFrame(far, message(kindWelcome, 0, welcome{}))
			play(far)
			_, _ = io.Copy(io.Discard, far)
		}()
		return near, nil
	}
}

// reply waits for a frame of the host's, and sends these, numbered from first on unless they have a number.
func reply(far net.Conn, first uint64, frames ...frame) {
	_, _ = readFrame(far)
	for i, f := range frames {
		if f.Number == 0 {
			f.Number = first + uint64(i)
		}
		_ = writeFrame(far, f)
	}
}

func TestFramesThatBreakTheProtocolEndTheLink(t *testing.T) {
	for name, bad := range map[string]frame{
		"unknown kind":           {header: header{Kind: 99, ID: 1}},
		"a request to the host":  message(kindStart, 1, startRequest{Argv: []string{"true"}}),
		"unknown program":        {header: header{Kind: kindData, ID: 7, Stream: stdout}},
		"stream not asked for":   {header: header{Kind: kindData, ID: 1, Stream: stderr}},
		"more than the credit":   {header: header{Kind: kindData, ID: 1, Stream: stdout}, payload: make([]byte, window+1)},
		"credit that is not due": message(kindCredit, 1, credit{Bytes: 1}),
		"negative credit":        message(kindCredit, 1, credit{Bytes: -1}),
		"second answer":          message(kindAnswer, 1, answer{}),
		"exit that is not JSON":  {header: header{Kind: kindExit, ID: 1}, payload: []byte("{")},
		"gap in the numbers":     {header: header{Kind: kindData, ID: 1, Stream: stdout, Number: 9}},
		"confirms the unsent":    {header: header{Kind: kindData, ID: 1, Stream: stdout, Received: 9}},
	} {
		t.Run(name, func(t *testing.T) {
			started := make(chan struct{})
			c, err := Connect(t.Context(), Options{Dial: dialOnce(func(far net.Conn) {
				reply(far, 1, message(kindAnswer, 1, answer{}))
				<-started
				bad.Number = max(bad.Number, 2)
				_ = writeFrame(far, bad)
			})})
			require.NoError(t, err)
			defer c.Close()
			p := start(t, c, Program{Argv: []string{"agent"}, Stdout: io.Discard})
			close(started)
			assert.Equal(t, -1, finish(t, p).Code)
			assert.ErrorIs(t, p.Err(), ErrProtocol)
		})
	}
}

func TestOverlongFrameIsNotRead(t *testing.T) {
	data, err := binary.Append(nil, binary.BigEndian, header{Length: maxPayload + 1})
	require.NoError(t, err)
	_, err = readFrame(bytes.NewReader(data))
	assert.Equal(t, errDamaged, err)
}

func TestErrorFromTheContainerIsOneShortLine(t *testing.T) {
	err := answer{Error: "a\x1b[2J\nb" + strings.Repeat("c", 1000)}.err()
	assert.Regexp(t, `^a \[2J bc{493}$`, err.Error())
}

func TestGreeting(t *testing.T) {
	read := func(text string) error { return readGreeting(bufio.NewReader(strings.NewReader(text))) }
	own := fmt.Sprintf("%s%d\n", greeting, Protocol)
	assert.NoError(t, read(own))
	assert.NoError(t, read("Welcome!\nno newline"+own))
	assert.ErrorIs(t, read(greeting+"999\n"), ErrProtocol)
	assert.ErrorIs(t, read(strings.Repeat("x", maxBanner)+own), errDamaged)
	assert.ErrorIs(t, read(greeting+"error: connection reset\n"), errDamaged)
	assert.EqualError(t, read("exec failed\n"), "connect to the container: exec failed: EOF")
}
