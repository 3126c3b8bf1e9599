package testmodel

import (
	"cmp"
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
	c := codexCall{
		id:       cmp.Or(taken.id, fmt.Sprintf("call_%d", call)),
		codeMode: strings.Contains(string(body), "declare const tools"),
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: {\"type\":\"response.output_item.done\",\"item\":%s}\n\n", c.item(taken))
	fmt.Fprintf(w, "data: {\"type\":\"response.completed\",\"response\":{\"id\":\"r%d\",\"usage\":{\"input_tokens\":100,\"output_tokens\":20,\"total_tokens\":120}}}\n\n", call)
}

// codexCall words a step as the model that Codex has asked for would.
type codexCall struct {
	id       string
	codeMode bool
}

func (c codexCall) item(taken step) string {
	first, rest, _ := strings.Cut(taken.text, " ")
	switch taken.verb {
	case "write":
		return c.patch(fmt.Sprintf("*** Add File: %s\n+%s", first, strings.ReplaceAll(rest, `\n`, "\n+")))
	case "patch":
		return c.patch(unescape(taken.text))
	case "run":
		return c.command(fmt.Sprintf(`{"cmd":%s,"sandbox_permissions":"require_escalated","justification":"scripted"}`, quote(taken.text)))
	case "exec":
		return c.command(fmt.Sprintf(`{"cmd":%s}`, quote(taken.text)))
	case "ask":
		return c.function("request_user_input", fmt.Sprintf(`{"questions":[{"id":"db","header":"DB","question":%s,"options":%s}]}`, quote(taken.text), options))
	case "spawn":
		if c.codeMode {
			return c.function("collaboration.spawn_agent", fmt.Sprintf(`{"task_name":%q,"fork_turns":"none","message":%s}`, strings.TrimSuffix(c.id, "_call"), quote(taken.text)))
		}
		return c.function("multi_agent_v1.spawn_agent", fmt.Sprintf(`{"message":%s}`, quote(taken.text)))
	case "code":
		return c.custom("exec", taken.text)
	case "tool":
		return c.function(first, rest)
	}
	return fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%s","content":[{"type":"output_text","text":%s}]}`, c.id, quote(unescape(taken.text)))
}

func (c codexCall) patch(changes string) string {
	patch := "*** Begin Patch\n" + changes + "\n*** End Patch\n"
	if c.codeMode {
		return c.custom("exec", fmt.Sprintf("text(await tools.apply_patch(%s))", quote(patch)))
	}
	return c.custom("apply_patch", patch)
}

func (c codexCall) command(arguments string) string {
	if c.codeMode {
		return c.custom("exec", fmt.Sprintf("text(await tools.exec_command(%s))", arguments))
	}
	return c.function("exec_command", arguments)
}

func (c codexCall) custom(name, input string) string {
	return fmt.Sprintf(`{"type":"custom_tool_call","call_id":%q,"name":%q,"input":%s}`, c.id, name, quote(input))
}

func (c codexCall) function(name, arguments string) string {
	within := ""
	if namespace, inner, found := strings.Cut(name, "."); found {
		within = fmt.Sprintf(`"namespace":%q,`, namespace)
		name = inner
	}
	return fmt.Sprintf(`{"type":"function_call","call_id":%q,%s"name":%q,"arguments":%s}`, c.id, within, name, quote(arguments))
}
