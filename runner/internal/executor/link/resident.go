package link

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// resident is the container's end of a link. It serves one host at a time.
type resident struct {
	root       string
	env        *environment
	spoolLimit int
	// marker is in every program's environment, so that a later resident can find it.
	marker string
	family *proc.Family

	mu         sync.Mutex
	host       *host
	connection *connection
	// lastTurn is closed when all that was passed to inTurn is done.
	lastTurn chan struct{}
}

func newResident(root string, environ []string) *resident {
	marker := "DECKENT_RESIDENT=" + root
	r := &resident{
		root:       root,
		env:        newEnvironment(root, environ),
		spoolLimit: spoolLimit,
		marker:     marker,
		family:     proc.NewFamily(marker),
		lastTurn:   make(chan struct{}),
	}
	close(r.lastTurn)
	return r
}

// serve carries one connection. Nobody is told why it ends: the host comes back if it can.
func (r *resident) serve(streams io.ReadWriteCloser) {
	conn, _ := openConnection(context.Background(), func(context.Context) (io.ReadWriteCloser, error) { return streams, nil })
	silence := time.AfterFunc(silenceLimit, func() { conn.cancel(errSilent) })
	h, err := r.greet(conn)
	silence.Stop()
	if err == nil {
		err = conn.carry(&h.channel)
	}
	_ = conn.end(err)
}

func (r *resident) greet(conn *connection) (*host, error) {
	if _, err := fmt.Fprintf(conn.out, "%s%d\n", greeting, Protocol); err != nil {
		return nil, err
	}
	f, err := readFrame(conn.in)
	if err != nil {
		return nil, err
	}
	var said hello
	if f.Kind != kindHello || f.decode(&said) != nil {
		return nil, f.unexpected()
	}
	h, reply := r.admit(conn, said)
	if h == nil {
		_ = writeFrame(conn.out, message(kindWelcome, 0, reply))
		return nil, ErrTakenOver
	}
	if err := h.channel.confirm(f.Received); err != nil {
		return nil, err
	}
	return h, writeFrame(conn.out, h.channel.stamp(message(kindWelcome, 0, reply)))
}

// admit makes conn the one connection, unless it resumes a link that is over.
func (r *resident) admit(conn *connection, said hello) (*host, welcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if said.Resume && r.host == nil {
		return nil, welcome{Restarted: true}
	}
	if said.Resume && r.host.name != said.Host {
		return nil, welcome{TakenOver: true}
	}
	if r.connection != nil {
		r.connection.cancel(ErrTakenOver)
	}
	r.connection = conn
	if said.Resume {
		return r.host, welcome{}
	}

	if r.host != nil {
		go r.host.dismiss()
	}
	r.host = newHost(r, said.Host)
	r.env.addSecrets(said.Secrets)
	return r.host, welcome{Secrets: r.env.secretValues()}
}

// inTurn runs steps in the background, one after another. So ending all
// programs ends those that were asked for before, and none asked for after.
func (r *resident) inTurn(step func()) {
	done := make(chan struct{})
	r.mu.Lock()
	previous := r.lastTurn
	r.lastTurn = done
	r.mu.Unlock()
	go func() {
		defer close(done)
		<-previous
		step()
	}()
}

func (r *resident) endAll(grace time.Duration) {
	r.family.End(grace)
	// The programs of a resident that was killed are older than we are, so the family leaves them out.
	proc.EndOrphans(r.marker, nil, grace)
}
