// Package link runs programs in a container, over a connection that may break at any time.
//
// The host holds a [Conn], and the resident runs [Serve] in the container. Each
// connection between them is one call of [Attach]. There are three layers:
//
//   - A channel delivers frames once and in order, over one connection after another.
//   - An outbox and an inbox carry one stream of a program over the channel.
//     The inbox gives credit as it is read, so a slow reader holds up only its own stream.
//   - Requests start and stop programs.
//
// Only the channel has to know that connections break. The host trusts nothing that the resident sends.
package link

import (
	"errors"
	"time"
)

// Protocol is the version of what the two sides say to each other.
const Protocol = 1

const (
	// Each side sends a ping after pingPause, and drops a connection that is silent for silenceLimit.
	pingPause    = 5 * time.Second
	silenceLimit = 30 * time.Second
	// answerLimit is how long past its grace a request to end programs may go unanswered.
	answerLimit = 15 * time.Second

	// window is how much of one stream may be on its way, or unread at the other end.
	window = 1 << 20
	// spoolLimit is how much more of one stream the resident keeps on disk. Then the program has to wait.
	spoolLimit = 256 << 20
)

var (
	// ErrNoProgram means that the container has no such program.
	ErrNoProgram = errors.New("no such program in the container")
	// ErrProtocol means that the other side said something that the protocol does not allow.
	ErrProtocol = errors.New("the container broke the protocol")
	// ErrClosed means that Close was called.
	ErrClosed = errors.New("the link to the container is closed")
	// ErrTakenOver means that another process has connected to the container since.
	ErrTakenOver = errors.New("another process has taken over the container")
	// ErrRestarted means that the resident died, and what its programs wrote is lost. Their files are still there.
	ErrRestarted = errors.New("git-deckent was killed inside the container")
	// ErrDisconnected means that a request was not answered in time. It is still carried out if the connection returns.
	ErrDisconnected = errors.New("the container cannot be reached")
)
