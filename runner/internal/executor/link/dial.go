package link

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const (
	// maxBanner bounds what an engine or an image may print before the greeting.
	maxBanner  = 64 << 10
	maxSecrets = 4096
)

// dial makes a connection and says hello on it. ctx limits only that.
func (c *Conn) dial(ctx context.Context, h hello) (*connection, welcome, error) {
	life, abort := context.WithCancelCause(c.ctx)
	stop := context.AfterFunc(ctx, func() { abort(context.Cause(ctx)) })
	defer stop()

	conn, err := openConnection(life, c.options.Dial)
	if err != nil {
		abort(err)
		return nil, welcome{}, err
	}
	context.AfterFunc(conn.ctx, func() { abort(nil) })
	reply, err := c.sayHello(conn, h)
	if err != nil {
		return nil, welcome{}, conn.end(err)
	}
	return conn, reply, nil
}

func (c *Conn) sayHello(conn *connection, h hello) (welcome, error) {
	var reply welcome
	if err := readGreeting(conn.in); err != nil {
		return reply, err
	}
	if err := writeFrame(conn.out, c.channel.stamp(message(kindHello, 0, h))); err != nil {
		return reply, fmt.Errorf("connect to the container: %w", err)
	}
	f, err := readFrame(conn.in)
	if err != nil {
		return reply, fmt.Errorf("connect to the container: %w", err)
	}
	if err := f.decode(&reply); err != nil {
		return reply, err
	}
	switch {
	case f.Kind != kindWelcome || len(reply.Secrets) > maxSecrets:
		return reply, f.unexpected()
	case reply.TakenOver:
		return reply, ErrTakenOver
	case reply.Restarted:
		return reply, ErrRestarted
	}
	return reply, c.channel.confirm(f.Received)
}

// readGreeting skips what comes before the greeting. If none comes, that text probably says why.
func readGreeting(in *bufio.Reader) error {
	var banner []byte
	lineStart := 0
	for len(banner) < maxBanner {
		b, err := in.ReadByte()
		if errors.Is(err, io.EOF) && len(banner) > 0 {
			return fmt.Errorf("connect to the container: %s: %w", plainLine(string(banner)), err)
		}
		if err != nil {
			return fmt.Errorf("connect to the container: %w", err)
		}
		if b == '\n' {
			if _, version, found := strings.Cut(string(banner[lineStart:]), greeting); found {
				return checkVersion(version)
			}
			lineStart = len(banner)
		}
		banner = append(banner, b)
	}
	return fmt.Errorf("%w: %s", errDamaged, plainLine(string(banner)))
}

func checkVersion(text string) error {
	version, err := strconv.Atoi(text)
	if err != nil {
		return fmt.Errorf("%w: %s", errDamaged, plainLine(text))
	}
	if version != Protocol {
		return fmt.Errorf("%w: it speaks version %d, and this git-deckent speaks %d", ErrProtocol, version, Protocol)
	}
	return nil
}
