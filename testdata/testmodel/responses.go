package testmodel

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

// serveResponses answers Codex.
func (m *Model) serveResponses(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	taken, call, ok := m.next(w, body)
	if !ok {
		return
	}
	function := func(name, arguments string) string {
		return fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":%s,"arguments":%s}`, call, quote(name), quote(arguments))
	}
	first, rest, _ := strings.Cut(taken.text, " ")
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%d","content":[{"type":"output_text","text":%s}]}`, call, quote(unescape(taken.text)))
	switch taken.verb {
	case "write":
		patch := fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", first, strings.ReplaceAll(rest, `\n`, "\n+"))
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%d","name":"apply_patch","input":%s}`, call, quote(patch))
	case "run":
		item = function("exec_command", fmt.Sprintf(`{"cmd":%s,"sandbox_permissions":"require_escalated","justification":"scripted"}`, quote(taken.text)))
	case "exec":
		item = function("exec_command", fmt.Sprintf(`{"cmd":%s}`, quote(taken.text)))
	case "ask":
		item = function("request_user_input", fmt.Sprintf(`{"questions":[{"id":"db","header":"DB","question":%s,"options":%s}]}`, quote(taken.text), options))
	case "tool":
		item = function(first, rest)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"type\":\"response.output_item.done\",\"item\":%s}\n\n", item)
	fmt.Fprintf(w, "data: {\"type\":\"response.completed\",\"response\":{\"id\":\"r%d\",\"usage\":{\"input_tokens\":100,\"output_tokens\":20,\"total_tokens\":120}}}\n\n", call)
}
