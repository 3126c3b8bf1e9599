//go:build unix

package web_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.Install()
	testrepo.Main(m)
}

// site is "git deckent web" in a test repository, with a home of its own.
type site struct {
	t    testing.TB
	repo testrepo.Repo
	home string
	env  []string

	server *exec.Cmd
	link   string // as printed, with the token
	url    *url.URL
}

// newSite serves a new repository, whose files are pairs of path and content.
func newSite(t testing.TB, files ...string) *site {
	s := prepareSite(t, files...)
	s.start()
	return s
}

// newCodexSite is newSite with the real Codex, talking to a scripted model.
func newCodexSite(t testing.TB, script string, files ...string) *site {
	return newSiteWithAgent(t, "codex", script, files...)
}

func prepareSite(t testing.TB, files ...string) *site {
	testrepo.Need(t, "chromium") // before anything is started for a test that then skips
	s := &site{t: t, repo: testrepo.New(t, files...), home: t.TempDir()}
	s.repo.At(s.home).Write(".gitconfig", testrepo.GitConfig)
	s.env = []string{
		"HOME=" + s.home, "PATH=" + filepath.Join(s.home, "bin") + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "DECKENT_TRUST=1",
	}
	t.Cleanup(func() {
		s.stop()
		s.stopWork()
	})
	return s
}

// stopWork ends the sprint and the runs, which outlive the server and would write into a folder that is being removed.
func (s *site) stopWork() {
	_ = s.command("start", "--abandon").Run()
	_ = s.command("kill", "--all").Run()
	// A sprint that is complete cannot be abandoned, and may still be writing its notes.
	store, err := state.OpenStore(filepath.Join(s.repo.Dir, ".git"))
	if err == nil {
		assert.Eventually(s.t, func() bool { return !store.Held(state.SprintLock) }, waitLimit, 25*time.Millisecond, "the sprint's process goes on")
	}
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git-deckent", args...)
	cmd.Dir = s.repo.Dir
	cmd.Env = s.env
	return cmd
}

// deckent runs a command that must succeed, and returns its standard output.
func (s *site) deckent(args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	cmd := s.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(s.t, err, "git deckent %s: %s%s", strings.Join(args, " "), out, &stderr)
	return strings.TrimSpace(string(out))
}

// start starts the server, on the port that it had before if it had one.
func (s *site) start() {
	port := "0"
	if s.url != nil {
		port = s.url.Port()
	}
	cmd := s.command("web", "--no-open", "--port", port)
	cmd.Stderr = s.t.Output()
	stdout, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, cmd.Start())
	s.server = cmd
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(s.t, err)
	s.link = strings.TrimSpace(line)
	s.url, err = url.Parse(s.link)
	require.NoError(s.t, err)
}

func (s *site) stop() {
	if s.server != nil {
		_ = s.server.Process.Signal(syscall.SIGTERM)
		_ = s.server.Wait()
		s.server = nil
	}
}

// get reads a route's JSON into reply.
func (s *site) get(path string, reply any) {
	s.t.Helper()
	response, err := http.Get("http://" + s.url.Host + path)
	require.NoError(s.t, err)
	defer response.Body.Close()
	require.Equal(s.t, http.StatusOK, response.StatusCode, path)
	require.NoError(s.t, json.NewDecoder(response.Body).Decode(reply))
}

// board returns the address of the repository's board, "#/p/ID".
func (s *site) board() string {
	var projects []struct {
		ID      string
		Current bool
	}
	s.get("/api/projects", &projects)
	for _, project := range projects {
		if project.Current {
			return "#/p/" + project.ID
		}
	}
	s.t.Fatal("the server lists no current project")
	return ""
}
