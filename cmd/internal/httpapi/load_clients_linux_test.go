package httpapi

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

// audience is the clients of TestLoad. Each ends when it has heard all that it
// should, so one that misses the last change waits until the test fails.
type audience struct {
	url   string
	store *state.Store
	// client keeps no connection, which would pass for one that the server left.
	client *http.Client

	runs, events, resumed, statuses, changes atomic.Int64
}

func newAudience(url string, store *state.Store) *audience {
	return &audience{url: url, store: store, client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
}

func (a *audience) String() string {
	return fmt.Sprintf("%d events of %d run streams, resumed %d times; %d statuses; %d changes",
		a.events.Load(), a.runs.Load(), a.resumed.Load(), a.statuses.Load(), a.changes.Load())
}

// join gives a fifth of the clients to the status, a fifth to the changes, and
// the rest to the runs. Each run has two, of which one keeps hanging up.
func (a *audience) join(ctx context.Context, group *errgroup.Group, clients int, tasks []state.TaskID) {
	for range clients / 5 {
		group.Go(func() error { return a.watchStatus(ctx, len(tasks)) })
		group.Go(func() error { return a.watchChanges(ctx, len(tasks)) })
	}
	followers := clients - clients/5*2
	for first := range followers {
		group.Go(func() error {
			for turn := first; turn < 2*len(tasks); turn += followers {
				if err := a.follow(ctx, tasks[turn/2], turn%2 == 1); err != nil {
					return fmt.Errorf("following %s: %w", tasks[turn/2], err)
				}
			}
			return nil
		})
	}
}

func (a *audience) open(ctx context.Context, method, path, lastID string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, a.url+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Last-Event-ID", lastID)
	reply, err := a.client.Do(request)
	if err != nil {
		return nil, err
	} else if reply.StatusCode >= 300 {
		defer reply.Body.Close()
		said, _ := io.ReadAll(reply.Body)
		return nil, fmt.Errorf("%s: %s: %s", path, reply.Status, said)
	}
	return reply.Body, nil
}

func (a *audience) call(ctx context.Context, method, path string, reply any) error {
	body, err := a.open(ctx, method, path, "")
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(reply)
}

// hear passes a stream's messages on, each with its other field, until it is done.
func hear[Message any](ctx context.Context, a *audience, path, lastID string, take func(field string, message Message) (done bool, err error)) error {
	body, err := a.open(ctx, "GET", path, lastID)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines, field := bufio.NewReader(body), ""; ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return fmt.Errorf("%s ended early: %w", path, err)
		}
		data, isData := strings.CutPrefix(line, "data: ")
		if !isData {
			field = strings.TrimSpace(line)
			continue
		}
		var message Message
		if err := json.Unmarshal([]byte(data), &message); err != nil {
			return err
		}
		if done, err := take(field, message); done || err != nil {
			return err
		}
	}
}

func (a *audience) watchStatus(ctx context.Context, tasks int) error {
	var last state.Dashboard
	return hear(ctx, a, "/api/events", "", func(_ string, now state.Dashboard) (bool, error) {
		a.statuses.Add(1)
		complete := now.Sprint.Status == state.SprintComplete
		if len(now.Alerts) > 0 || now.Sprint.Status == state.SprintPaused || now.Progress.Done < last.Progress.Done ||
			!now.UpdatedAt.After(last.UpdatedAt) || complete && now.Progress.Done != tasks {
			return false, fmt.Errorf("after %+v came %+v %+v %+v", last.Progress, now.Sprint, now.Progress, now.Alerts)
		}
		last = now
		return complete, nil
	})
}

// watchChanges looks at the tasks only when it is told to, as the dashboard does.
func (a *audience) watchChanges(ctx context.Context, tasks int) error {
	return hear(ctx, a, "/api/changes", "", func(string, changed) (bool, error) {
		a.changes.Add(1)
		var now ops.StateCounts
		err := a.call(ctx, "GET", "/api/dashboard", &now)
		return now.Counts[state.Review] == tasks, err
	})
}

// follow hears a task's run from its first event to its last.
func (a *audience) follow(ctx context.Context, id state.TaskID, hangsUp bool) error {
	task, err := a.store.Task(id)
	for ; err == nil && task.LastRun() == nil; task, err = a.store.Task(id) {
		if err := sleep(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	runID := task.LastRun().ID
	var heard []state.Event
	for ended := false; !ended; {
		if err := hear(ctx, a, "/api/runs/"+runID+"/events", strconv.Itoa(len(heard)), func(field string, event state.Event) (bool, error) {
			ended = field == "event: end"
			if ended {
				return true, nil
			}
			heard = append(heard, event)
			if field != fmt.Sprint("id: ", len(heard)) {
				return false, fmt.Errorf("event %d has the %s", len(heard), field)
			}
			return hangsUp && len(heard)%4 == 0, nil
		}); err != nil {
			return err
		}
		if !ended {
			a.resumed.Add(1)
		}
	}
	a.runs.Add(1)
	a.events.Add(int64(len(heard)))
	return a.checkRun(id, runID, heard)
}

// checkRun holds what was heard to the run's log, and to what its worker printed.
func (a *audience) checkRun(id state.TaskID, runID string, heard []state.Event) error {
	var logged []state.Event
	var printed string
	_, err := a.store.ReadEvents(runID, 0, func(event state.Event) error {
		logged = append(logged, event)
		if event.Type == state.EventWarning || event.Type == state.EventError {
			return errors.New(event.Params.Text)
		}
		if event.Type == state.EventOutput {
			printed += event.Params.Text
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case !reflect.DeepEqual(heard, logged) || heard[len(heard)-1].Type != state.EventFinished:
		return fmt.Errorf("heard %+v, and the log has %+v", heard, logged)
	case printed != "begun\n"+numbered(string(id)+" %02d\n", 0, 99):
		return fmt.Errorf("the output is %q", printed)
	}
	return nil
}
