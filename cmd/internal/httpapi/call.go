package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/state"
)

const maxBody = 2 << 20

// call is one request. Its route says which of the last fields are filled in.
type call struct {
	*server
	ctx     context.Context
	writer  http.ResponseWriter
	request *http.Request

	runner *runner.Runner
	brain  *brain.Brain
	task   *state.Task
}

func (s *server) answer(route Route, w http.ResponseWriter, r *http.Request) {
	c := &call{server: s, ctx: r.Context(), writer: w, request: r}
	var err error
	if route.Method == http.MethodPost {
		c.ctx = s.life // a change is finished even if its caller has gone
		if s.Token.Always || route.approves {
			err = c.authorize()
		}
	}
	if err == nil {
		err = route.serve(c, route)
	}
	if err != nil && s.life.Err() != nil {
		err = fail(http.StatusServiceUnavailable, "the server is stopping").hint("start it again, and ask once more")
	}
	if err != nil {
		writeError(w, err)
	}
}

// find opens what the route is about.
func (c *call) find(route Route) error {
	if route.global {
		return nil
	}
	if err := c.open(c.query("projectId")); err != nil {
		return err
	}
	if name := c.request.PathValue("task"); name != "" {
		task, err := c.runner.Store.FindTask(name)
		if err == nil {
			c.task, err = c.runner.Task(c.ctx, task.ID)
		}
		return err
	}
	return nil
}

func (c *call) open(projectID string) (err error) {
	// A runner reads git's configuration once, and a change must go by today's.
	c.runner, err = c.projects.open(c.ctx, projectID, c.request.Method == http.MethodPost)
	if err == nil {
		c.brain = brain.New(c.runner)
	}
	return err
}

func (c *call) query(name string) string { return c.request.URL.Query().Get(name) }

// decode reads a JSON object that has no key but those of body. No body at all
// stands for an empty object.
func (c *call) decode(body any) error {
	given := c.request.Header.Get("Content-Type")
	if kind, _, _ := mime.ParseMediaType(given); kind != "application/json" && (given != "" || c.request.ContentLength != 0) {
		return fail(http.StatusUnsupportedMediaType, "the body must be JSON, and its type is %q", given).hint("send Content-Type: application/json")
	}
	data, err := io.ReadAll(http.MaxBytesReader(c.writer, c.request.Body, maxBody))
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		return fail(http.StatusRequestEntityTooLarge, "the body is larger than %d MiB", maxBody>>20).hint("put the bulk in a file, and name that file")
	} else if err != nil {
		return invalid("the body could not be read: %v", err)
	}

	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if len(data) == 0 {
		return nil
	}
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return invalid("Invalid JSON body: %v", err)
	} else if data[0] != '{' {
		return invalid("the body must be a JSON object")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(body)
	if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
		return invalid("the field %q cannot be a JSON %s", wrong.Field, wrong.Value).hint("/api/openapi.json gives its type")
	} else if err != nil {
		return invalid("%s", strings.TrimPrefix(err.Error(), "json: ")).hint("/api/openapi.json lists the fields")
	}
	return nil
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	allowWrite(w)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // there is no one left to tell
	return nil
}

// allowWrite bounds the next write, so that a client that stops reading is dropped.
func allowWrite(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(patience))
}
