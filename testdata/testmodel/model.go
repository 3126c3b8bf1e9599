// Package testmodel is a scripted model on loopback, for real agent programs to talk to.
//
// A script has one step per line. Each request from an agent takes the next step:
//
//	say TEXT           a message, which ends the turn; \n stands for a line break
//	write PATH TEXT    the agent's own tool for writing a file
//	patch TEXT         for Codex, the inside of a patch in its own format
//	run COMMAND        a shell command that the agent must get approval for
//	exec COMMAND       a shell command, run in the agent's sandbox if it has one
//	ask TEXT           a question with the options SQLite and Postgres
//	tool NAME JSON     any tool by name; for Codex, NAME may be NAMESPACE.NAME
//	code JAVASCRIPT    a script for Codex's code mode
//	spawn TEXT         starts a subagent, with TEXT as its prompt
//	> STEP             a step of the subagent that the last spawn above starts
//	fail STATUS [JSON] an HTTP error, for this request and all later ones
//	once STATUS [JSON] an HTTP error, for this request only
//	header NAME VALUE  adds a header to the next response; NOW+5 is that Unix time
//	when TEXT          starts a script for requests that contain TEXT; the last match wins
//
// When the steps run out, the model says "Done.". Claude Code and OpenCode wait
// for a subagent, while Codex goes on with its own steps. To start a subagent
// with a tool step, put SUBAGENT in its prompt.
//
// If Codex's model uses code mode, write, run and exec are sent as JavaScript.
// OpenCode has no tool for questions, so ask is an error there.
package testmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Model serves the Anthropic Messages API and the OpenAI Responses API.
type Model struct {
	*httptest.Server
	log string

	mu      sync.Mutex
	scripts []*script
	calls   int
}

// Start serves the script, and appends each request's body to the file log.
func Start(text, log string) *Model {
	m := &Model{log: log, scripts: parse(text)}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", m.serveMessages)
	routes.HandleFunc("POST /v1/responses", m.serveResponses)
	m.Server = httptest.NewServer(routes)
	return m
}

// next takes the step for a request, and a number that no other call has. It
// reports false if it has answered with an error.
func (m *Model) next(w http.ResponseWriter, body []byte) (step, int, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	if file, err := os.OpenFile(m.log, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintf(file, "%s\n", body)
		_ = file.Close()
	}
	chosen := choose(m.scripts, string(body))
	for len(chosen.steps) > 0 {
		taken := chosen.steps[0]
		if taken.verb != "fail" {
			chosen.steps = chosen.steps[1:]
		}
		taken.text = withTimes(taken.text)
		first, rest, _ := strings.Cut(taken.text, " ")
		switch taken.verb {
		case "header":
			w.Header().Set(first, rest)
		case "fail", "once":
			status, _ := strconv.Atoi(first)
			if rest == "" {
				rest = fmt.Sprintf(`{"type":"error","error":{"type":"scripted_error","message":%q}}`, http.StatusText(status))
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, rest)
			return taken, m.calls, false
		default:
			return taken, m.calls, true
		}
	}
	return step{verb: "say", text: "Done."}, m.calls, true
}

func withTimes(text string) string {
	before, after, found := strings.Cut(text, "NOW+")
	if !found {
		return text
	}
	rest := strings.TrimLeft(after, "0123456789")
	seconds, _ := strconv.ParseInt(after[:len(after)-len(rest)], 10, 64)
	return before + strconv.FormatInt(time.Now().Unix()+seconds, 10) + rest
}

func unescape(text string) string { return strings.ReplaceAll(text, `\n`, "\n") }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
