package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/state"
)

const maxBody = 2 << 20

// The header has only so much room, in a client too.
const maxHeaderNotices, maxHeaderNotice = 10, 500

// call is one request.
type call struct {
	*server
	ctx     context.Context
	writer  http.ResponseWriter
	request *http.Request
	role    ops.Role
	// caller is in the project that the request is about.
	caller *ops.Caller
}

func (s *server) answer(route Route, w http.ResponseWriter, r *http.Request) {
	c := &call{server: s, ctx: r.Context(), writer: w, request: r, role: s.roleOf(r)}
	if route.Method == http.MethodPost {
		c.ctx = s.life // a change is finished even if its caller has gone
	}
	c.tellOfToken()
	c.enter(c.query("projectId"))
	err := c.admit(route)
	if err == nil {
		err = route.serve(c, route)
		c.caller.CatchUp(c.ctx)
	}
	if err != nil && s.life.Err() != nil {
		err = withStatus(http.StatusServiceUnavailable, state.Refuse("the server is stopping").WithHint("start it again, and ask once more"))
	}
	if err != nil {
		writeError(w, c.caller, err)
	}
}

// enter chooses the project. An operation opens it.
func (c *call) enter(projectID string) {
	if c.request.Method == http.MethodPost {
		c.caller = c.projects.Writer(c.role, projectID)
	} else {
		c.caller = c.projects.Reader(c.role, projectID)
	}
}

func (c *call) query(name string) string { return c.request.URL.Query().Get(name) }

// on reports whether the query turns an option on.
func (c *call) on(name string) bool { return c.query(name) == "1" || c.query(name) == "true" }

// task is the name that the path gives.
func (c *call) task() string { return c.request.PathValue("task") }

// decode reads a JSON object that has no key but those of body. No body at all
// stands for an empty object.
func (c *call) decode(body any) error {
	given := c.request.Header.Get("Content-Type")
	if kind, _, _ := mime.ParseMediaType(given); kind != "application/json" && (given != "" || c.request.ContentLength != 0) {
		return withStatus(http.StatusUnsupportedMediaType,
			invalid("the body must be JSON, and its type is %q", given).WithHint("send Content-Type: application/json"))
	}
	data, err := io.ReadAll(http.MaxBytesReader(c.writer, c.request.Body, maxBody))
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		return withStatus(http.StatusRequestEntityTooLarge,
			invalid("the body is larger than %d MiB", maxBody>>20).WithHint("put the bulk in a file, and name that file"))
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
		return invalid("the field %q cannot be a JSON %s", wrong.Field, wrong.Value).WithHint("/api/openapi.json gives its type")
	} else if err != nil {
		return invalid("%s", strings.TrimPrefix(err.Error(), "json: ")).WithHint("/api/openapi.json lists the fields")
	}
	return nil
}

// reply writes a result. A list has no place for notices, so they go into the header.
func (c *call) reply(status int, result any) error {
	data, notices, err := c.caller.Encode(result)
	if err != nil {
		return err
	}
	for _, notice := range notices[:min(len(notices), maxHeaderNotices)] {
		c.writer.Header().Add("Deckent-Notice", url.PathEscape(fmt.Sprintf("%.*s", maxHeaderNotice, notice)))
	}
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, data)
	writeJSON(c.writer, status, escaped.Bytes())
	return nil
}

func writeJSON(w http.ResponseWriter, status int, data []byte) {
	allowWrite(w)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // there is no one left to tell
}

// allowWrite bounds the next write, so that a client that stops reading is dropped.
func allowWrite(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(clientTimeout))
}
