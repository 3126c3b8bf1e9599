package kubernetes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/state/bounded"
)

const (
	// callLimit is how long kubectl may take to answer. By itself it would wait for ever.
	callLimit = 45 * time.Second

	outputLimit = 64 * bounded.MiB
	errorLimit  = 64 * bounded.KiB
)

var errNoAnswer = errors.New("kubectl got no answer in time")

// run calls kubectl, and returns its output.
func (c *cluster) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	limited, cancel := context.WithTimeoutCause(ctx, callLimit, errNoAnswer)
	defer cancel()
	output := &firstBytes{limit: outputLimit}
	err := c.call(limited, bytes.NewReader(input), output, args)
	switch {
	case errors.Is(err, errNoAnswer):
		return nil, c.unreachable(err.Error())
	case err != nil:
		return nil, err
	case output.over:
		return nil, fmt.Errorf("read kubectl's answer: %w", outputLimit)
	}
	return output.kept, nil
}

// call runs kubectl until it ends, or the context does.
func (c *cluster) call(ctx context.Context, input io.Reader, output io.Writer, args []string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	slog.Debug("kubectl", "args", args)
	stderr := &firstBytes{limit: errorLimit}
	process, err := proc.NewFamily("").Start(proc.Spec{Argv: c.command(args...), Stdin: input, Stdout: output, Stderr: stderr})
	if err != nil {
		return err
	}
	exit, err := process.WaitOrStop(ctx, time.Second)
	if err != nil || exit.OK() {
		return err
	}
	return c.explain(string(stderr.kept), exit)
}

// watchPod hands each change of a Job's pod to visit, until that returns false or the period is over.
func (c *cluster) watchPod(ctx context.Context, name string, period time.Duration, visit func(object) bool) error {
	watching, stop := context.WithTimeout(ctx, period)
	defer stop()
	reader, writer := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		// The request's own limit ends a kubectl whose caller was killed.
		args := []string{"get", "pods", c.selectOne(name), "--watch", "--output-watch-events", "--output=json"}
		if c.address.Context != "" { // in a pod, this flag makes kubectl forget its cluster
			args = append(args, "--request-timeout="+(period+callLimit).String())
		}
		ended <- c.call(watching, nil, writer, args)
		writer.Close()
	}()

	changes := json.NewDecoder(io.LimitReader(reader, int64(outputLimit)))
	for {
		var change struct {
			Type   string
			Object object
		}
		if changes.Decode(&change) != nil {
			break
		}
		if change.Type == "DELETED" {
			change.Object.Metadata.DeletionTimestamp = "now"
		}
		if change.Object.Kind == "Pod" && !visit(change.Object) {
			break
		}
	}
	stop()
	reader.Close()
	err := <-ended
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// firstBytes keeps what is written to it, up to a limit.
type firstBytes struct {
	limit bounded.Limit
	kept  []byte
	over  bool
}

func (f *firstBytes) Write(data []byte) (int, error) {
	room := min(len(data), int(f.limit)-len(f.kept))
	f.kept = append(f.kept, data[:room]...)
	f.over = f.over || room < len(data)
	return len(data), nil
}
