package wire

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/agent"
	"github.com/git-deckent/git-deckent/state"
)

// peer is both the host and the program that it starts, which prints its output and then ends.
type peer struct {
	agent.Host
	output string
	done   chan struct{}
	logged []string
}

func (p *peer) Start(program agent.Program) (agent.Process, error) {
	p.done = make(chan struct{})
	go func() {
		defer close(p.done)
		_, _ = io.WriteString(program.Stdout, p.output)
	}()
	return p, nil
}

func (p *peer) Emit(kind state.EventType, params state.EventParams) {
	p.logged = append(p.logged, string(kind)+": "+params.Text)
}

func (p *peer) Done() <-chan struct{} { return p.done }
func (*peer) Err() error              { return nil }
func (*peer) Stop()                   {}

func TestOnlyObjectsArriveAndTheRestIsLogged(t *testing.T) {
	host := &peer{output: "{\"n\":1}\r\n\nhello\n[2]\n{\"torn\n{\"n\":\"" + strings.Repeat("x", MaxLine) + "\"}\n{\"n\":3}"}
	conn, err := Start(host, nil)
	require.NoError(t, err)
	defer conn.Close(0)
	var lines []string
	for line := range conn.Lines {
		lines = append(lines, string(line))
	}
	assert.Equal(t, []string{`{"n":1}`, `{"n":3}`}, lines)
	assert.Equal(t, []string{"output: hello\n", "output: [2]\n", "output: {\"torn\n", "warning: a line of over 16 MiB was skipped"}, host.logged)
}

func TestCloseDrainsAnAgentThatNobodyReads(t *testing.T) {
	conn, err := Start(&peer{output: strings.Repeat("{}\n", 100_000)}, nil)
	require.NoError(t, err)
	conn.Close(0)
	assert.Error(t, conn.Send("more"))
}
