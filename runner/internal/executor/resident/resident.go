// Package resident is what our binary does inside a container, as 'git-deckent internal resident'.
package resident

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/git-deckent/git-deckent/internal/git/parcel"
	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/executor/link"
)

// The paths in a container.
const (
	Program    = engine.Root + "/bin/git-deckent"
	Dir        = engine.Root + "/work"
	ResultFile = engine.Root + "/report/result.json"
)

// revision counts the changes to the commands below, and to the streams that they read and write.
const revision = 1

// Protocol is the same for two binaries that understand each other.
func Protocol() string { return fmt.Sprintf("deckent-resident-%d.%d", link.Protocol, revision) }

// Command is one thing that the host has the resident do.
type Command string

// The commands, with their arguments.
const (
	SayProtocol         Command = "protocol"
	Attach              Command = "attach"
	Serve               Command = "serve"
	Unpack              Command = "unpack"
	Pack                Command = "pack" // what the host has
	BeforeSetup         Command = "before-setup"
	AfterSetup          Command = "after-setup"
	Read                Command = "read"                 // PATH
	Write               Command = "write"                // PATH
	SendConversation    Command = "send-conversation"    // AGENT
	ReceiveConversation Command = "receive-conversation" // AGENT
)

// The exit statuses of Read, besides 0 and 1.
const (
	StatusMissing    = 44
	StatusNotRegular = 45
)

// Argv returns what runs the command in a container.
func (c Command) Argv(args ...string) []string {
	return append([]string{Program, "internal", "resident", string(c), "--"}, args...)
}

// Run carries out a command, and returns its exit status. Errors go to stderr as one
// plain line, which the host puts into a message of its own.
func Run(ctx context.Context, command Command, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	err := run(ctx, command, args, stdin, stdout)
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, err)
	if command == Read {
		return statusOfRead(err)
	}
	return 1
}

func run(ctx context.Context, command Command, args []string, stdin io.Reader, stdout io.Writer) error {
	switch command {
	case SayProtocol:
		_, err := fmt.Fprintln(stdout, Protocol())
		return err
	case Attach:
		return link.Attach(engine.Root, stdin, stdout)
	case Serve:
		return link.Serve(engine.Root)
	case Unpack:
		return parcel.Unpack(ctx, stdin, Dir)
	case Pack:
		return parcel.Pack(ctx, stdout, Dir, args)
	case BeforeSetup, AfterSetup:
		return parcel.MarkSetup(ctx, Dir, command == BeforeSetup)
	}
	if len(args) != 1 {
		return errUnknown
	}
	switch command {
	case Read:
		return read(args[0], stdout)
	case Write:
		return write(args[0], stdin)
	case SendConversation:
		return sendConversation(args[0], stdin, stdout)
	case ReceiveConversation:
		return conversationOf(args[0]).Receive(stdin, nil, nil)
	}
	return errUnknown
}

var errUnknown = errors.New("the resident has no such command")
