package httpapi

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.Install()
	testrepo.Main(m)
}

const deadline = 2 * time.Minute

// scripted is a project whose agent waits while $HOME/hold exists, and then edits a.txt.
const scripted = `agent = "script"
brain_planning = "structured"
max_fix_retries = 0
[agents.script]
protocol = "command"
command = ["sh", "-c", 'echo begun; while [ -e "$HOME/hold" ]; do sleep 0.05; done; echo "😀 hello small world" >a.txt; echo $DECKENT_RUN_ID >"$DECKENT_TASK_ID.txt"; echo ended']
`

// site is a user's home and repository, with the built program serving it.
type site struct {
	testrepo.Repo
	t    *testing.T
	home string
	env  []string

	url, token string
	stop       func()
	routes     *http.ServeMux
	api        document
	// answered holds the routes that have given their documented success.
	answered *sync.Map
}

func newSite(t *testing.T, env ...string) *site {
	s := &site{t: t, home: t.TempDir(), answered: &sync.Map{}}
	s.Repo = testrepo.New(t, "deckent.toml", scripted, "a.txt", "😀 hello big world\n")
	s.env = append([]string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "DECKENT_TRUST=1"}, env...)
	require.NoError(t, os.WriteFile(filepath.Join(s.home, ".gitconfig"), []byte(testrepo.GitConfig), 0o600))
	t.Cleanup(func() {
		_ = s.command("git-deckent", "start", "--abandon").Run()
		_ = s.command("git-deckent", "kill", "--all").Run()
	})
	return s
}

func (s *site) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.Dir
	cmd.Env = s.env
	return cmd
}

func (s *site) deckent(args ...string) string {
	s.t.Helper()
	out, err := s.command("git-deckent", args...).CombinedOutput()
	require.NoError(s.t, err, "%s", out)
	return string(out)
}

// hold keeps workers from finishing until the result is called.
func (s *site) hold() (release func()) {
	path := filepath.Join(s.home, "hold")
	require.NoError(s.t, os.WriteFile(path, nil, 0o600))
	return func() { require.NoError(s.t, os.Remove(path)) }
}

// start runs "web" or "serve". Its stop is a SIGKILL, the worst that can happen.
func (s *site) start(verb string) *site {
	cmd := s.command("git-deckent", verb, "--port", "0")
	out, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	stderr, err := os.Create(filepath.Join(s.home, "stderr"))
	require.NoError(s.t, err)
	defer stderr.Close()
	cmd.Stderr = stderr
	require.NoError(s.t, cmd.Start())
	s.stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	s.t.Cleanup(s.stop)

	link, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(s.t, err, s.homeFile("stderr"))
	base, token, _ := strings.Cut(strings.TrimSpace(link), "#token=")
	s.url = strings.TrimSuffix(base, "/")
	s.token, _ = url.QueryUnescape(token)

	reply, err := http.Get(s.url + "/api/openapi.json")
	require.NoError(s.t, err)
	defer reply.Body.Close()
	require.NoError(s.t, json.NewDecoder(reply.Body).Decode(&s.api))
	s.routes = http.NewServeMux()
	for path, methods := range s.api.Paths {
		for method := range methods {
			s.routes.Handle(strings.ToUpper(method)+" "+path, http.NotFoundHandler())
		}
	}
	return s
}

// serveHere runs a server in this process. Its stop waits for it to end.
func serveHere(t *testing.T, dir string, options Options) (address string, stop func()) {
	options.User = ops.NewCaller(ops.Terminal, dir, options.Opening)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- Serve(ctx, listener, options) }()
	stop = sync.OnceFunc(func() {
		cancel()
		require.NoError(t, <-ended)
	})
	t.Cleanup(stop)
	return listener.Addr().String(), stop
}

func (s *site) homeFile(name string) string {
	data, _ := os.ReadFile(filepath.Join(s.home, name))
	return string(data)
}

// answer is a reply's JSON.
type answer struct {
	text  string
	value any
}

// at follows a dotted path of fields and indexes; "length" counts a list.
func (a answer) at(path string) string {
	value := a.value
	for step := range strings.SplitSeq(path, ".") {
		list, isList := value.([]any)
		if index, err := strconv.Atoi(step); isList && err == nil && index < len(list) {
			value = list[index]
		} else if isList && step == "length" {
			value = len(list)
		} else {
			fields, _ := value.(map[string]any)
			value = fields[step]
		}
	}
	return fmt.Sprint(value)
}

// send makes a request such as "GET /api/tasks". Headers come as pairs.
func (s *site) send(line, body string, headers ...string) *http.Response {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	require.NoError(s.t, err)
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	reply, err := (&http.Client{Timeout: deadline}).Do(request)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = reply.Body.Close() })
	return reply
}

// want is send for one status, and holds the reply to the OpenAPI document.
func (s *site) want(status int, line, body string, headers ...string) answer {
	s.t.Helper()
	reply := s.send(line, body, headers...)
	data, err := io.ReadAll(reply.Body)
	require.NoError(s.t, err)
	require.Equal(s.t, status, reply.StatusCode, "%s: %s", line, data)
	return s.conform(reply.Request, status, reply.Header.Get("Content-Type"), string(data))
}

func (s *site) get(path string) answer { s.t.Helper(); return s.want(200, "GET "+path, "") }

func (s *site) post(path, body string) answer { s.t.Helper(); return s.want(200, "POST "+path, body) }

func (s *site) conform(request *http.Request, status int, kind, text string) answer {
	s.t.Helper()
	got := answer{text: text}
	require.NoError(s.t, json.Unmarshal([]byte(text), &got.value), text)
	_, pattern := s.routes.Handler(request)
	schema := s.api.Components.Schemas["failure"]
	if status < 400 {
		method, path, _ := strings.Cut(pattern, " ")
		schema = s.api.Paths[path][strings.ToLower(method)].Responses[strconv.Itoa(status)].Content[kind].Schema
		require.NotNil(s.t, schema, "%s answered %d %s, which is not documented", request.URL, status, kind)
		s.answered.Store(pattern, true)
	}
	resolved, err := s.inline(schema).Resolve(nil)
	require.NoError(s.t, err)
	require.NoError(s.t, resolved.Validate(got.value), "%s: %s", request.URL, text)
	return got
}

func (s *site) inline(schema *jsonschema.Schema) *jsonschema.Schema {
	if name, ok := strings.CutPrefix(schema.Ref, "#/components/schemas/"); ok {
		return s.api.Components.Schemas[name]
	} else if schema.Items != nil {
		return &jsonschema.Schema{Type: schema.Type, Items: s.inline(schema.Items)}
	}
	return schema
}

// await repeats a GET until a part of its reply has the value.
func (s *site) await(path, part, value string) answer {
	s.t.Helper()
	for end := time.Now().Add(deadline); ; time.Sleep(50 * time.Millisecond) {
		if got := s.get(path); got.at(part) == value {
			return got
		} else if time.Now().After(end) {
			require.FailNow(s.t, "waited in vain", "for %s to be %s in %s", part, value, got.text)
		}
	}
}

// listen opens a stream. Each call of the result returns a message, with its other fields.
func (s *site) listen(path string, headers ...string) func() (string, answer) {
	s.t.Helper()
	reply := s.send("GET "+path, "", headers...)
	require.Equal(s.t, 200, reply.StatusCode)
	lines := bufio.NewReader(reply.Body)
	return func() (fields string, message answer) {
		s.t.Helper()
		for {
			line, err := lines.ReadString('\n')
			require.NoError(s.t, err)
			if data, ok := strings.CutPrefix(line, "data: "); !ok {
				fields += strings.TrimSpace(line)
			} else if fields == "event: end" {
				return fields, answer{}
			} else {
				return fields, s.conform(reply.Request, 200, reply.Header.Get("Content-Type"), data)
			}
		}
	}
}

// run makes a task, starts it, and returns its path and its run's.
func (s *site) run() (task, events string) {
	s.t.Helper()
	task = "/api/tasks/" + s.want(201, "POST /api/tasks", `{"prompt":"Make it small"}`).at("id")
	return task, "/api/runs/" + s.post(task+"/run", "{}").at("runs.0.id") + "/events"
}
