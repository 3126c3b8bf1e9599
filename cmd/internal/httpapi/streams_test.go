package httpapi

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

func TestARunGoesOnThroughARestart(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	release := s.hold()
	task, events := s.run()
	next := s.listen(events)
	seen := 0
	for text := ""; !strings.Contains(text, "begun"); {
		fields, event := next()
		seen++
		text = event.at("params.text")
		require.Equal(t, fmt.Sprint("id: ", seen), fields)
	}

	s.stop()
	next = s.start("serve").listen(events, "Last-Event-ID", strconv.Itoa(seen))
	assert.Equal(t, "RUNNING", s.get(task).at("state"))
	release()
	var rest string
	for fields, event := next(); fields != "event: end"; fields, event = next() {
		seen++
		rest += event.text
		require.Equal(t, fmt.Sprint("id: ", seen), fields)
	}
	assert.Regexp(t, `(?s)ended.*run/finished`, rest)
	assert.Equal(t, "DONE", s.get(task).at("verdict"))
	s.want(400, "GET "+events, "", "Last-Event-ID", "x")
	s.want(404, "GET /api/runs/000-001-other/events", "")
	s.want(404, "GET /api/runs/format/events", "")
}

func TestAListenerHearsOfADeadSupervisor(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	s.hold()
	task, _ := s.run()
	record := func() string { return s.Read(".git/deckent/tasks/task-000-001.json") }
	running := s.get(task).value.(map[string]any)["runs"].([]any)[0].(map[string]any)
	supervisor, err := os.FindProcess(int(running["supervisor"].(map[string]any)["pid"].(float64)))
	require.NoError(t, err)

	changes := s.listen("/api/changes")
	require.NoError(t, supervisor.Kill())
	for !strings.Contains(record(), `"state": "WORKTREE_FAILED"`) { // no request is made that could repair it
		changes()
	}
}

func TestAnIdleServerStartsNoGit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Write("DIRECTIVES.md", "## Task 1: Planned\n")
	s.deckent("plan")
	s.deckent("run", "Finished")
	s.deckent("project", "add", testrepo.New(t, "file", "").Dir)
	s.hold()
	s.deckent("run", "--detach", "Running")

	// Only the server has this variable, so only its git processes are counted.
	s.env = append(s.env, "GIT_TRACE="+filepath.Join(s.home, "trace"))
	starts := func() int { return strings.Count(s.homeFile("trace"), "trace: built-in: git") }
	next := s.start("web").listen("/api/runs/" + s.get("/api/tasks/0-2").at("runs.0.id") + "/events")
	for event := (answer{}); !strings.Contains(event.text, "begun"); {
		_, event = next()
	}
	s.listen("/api/changes")
	s.listen("/api/events")()

	// The first look may note something in a record, and the stream then looks once more.
	var before int
	require.Eventually(t, func() bool {
		before = starts()
		time.Sleep(2*repairEvery + statusDebounce)
		return starts() == before
	}, time.Minute, time.Millisecond)
	assert.Equal(t, "3", s.get("/api/overview").at("0.tasks.length"))
	assert.Equal(t, before, starts(), "the overview reads records alone")
	s.get("/api/tasks")
	assert.Greater(t, starts(), before, "the count works")
}

func TestAClientThatStopsReadingHoldsUpNobody(t *testing.T) {
	t.Parallel()
	s := newSite(t).start("serve")
	s.deckent("run", "--detach", "--", "sh", "-c", `yes 0123456789012345678901234567890123456789 | head -n 200000; echo >done`)
	events := "/api/runs/" + s.get("/api/tasks/0-1").at("runs.0.id") + "/events"
	for _, request := range []string{"GET " + events, "GET /api/changes", "POST /api/tasks"} {
		stuck, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		require.NoError(t, err)
		defer stuck.Close()
		require.NoError(t, stuck.(*net.TCPConn).SetReadBuffer(1))
		_, err = fmt.Fprintf(stuck, "%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n",
			request, strings.Count(request, "POST"))
		require.NoError(t, err)
	}
	s.await("/api/tasks/0-1", "state", "REVIEW")
	changes := s.listen("/api/changes")
	s.want(201, "POST /api/tasks", `{"prompt":"Next"}`)
	changes()
	all, err := io.ReadAll(s.send("GET "+events, "").Body)
	require.NoError(t, err)
	assert.True(t, bytes.HasSuffix(all, []byte("event: end\ndata: {}\n\n")))
}

func TestAStalledClientIsDroppedAndAQuietStreamIsNot(t *testing.T) {
	usual := clientTimeout
	t.Cleanup(func() { clientTimeout = usual })
	clientTimeout = 2 * time.Second
	s := newSite(t)
	t.Setenv("HOME", s.home)
	address, _ := serveHere(t, s.Dir, Options{})
	s.url = "http://" + address
	quiet := bufio.NewReader(s.send("GET /api/changes", "").Body)

	const unsentBody = " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{"
	stalled := map[string]net.Conn{}
	for _, request := range []string{"", "GET /api/tasks HTTP/1.1\r\nHo", "POST /api/tasks" + unsentBody, "POST /refused" + unsentBody, "GET /api/tasks" + unsentBody} {
		conn, err := net.Dial("tcp", address)
		require.NoError(t, err)
		defer conn.Close()
		require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		_, err = io.WriteString(conn, request)
		require.NoError(t, err)
		stalled[request] = conn
	}
	for request, conn := range stalled {
		_, err := io.ReadAll(conn)
		assert.NotErrorIs(t, err, os.ErrDeadlineExceeded, "%q", request)
	}

	s.deckent("new", "Later")
	line, err := quiet.ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, line, "projectId")
}

func TestChangesAreGatheredAndNeverWaitForASubscriber(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &hub{subscribers: map[*subscriber]bool{}}
		tell := func(id string) {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.tell(news{project: id})
		}
		h.subscribe(func(news) bool { return true }) // it never reads
		reader := h.subscribe(func(news) bool { return true })
		go func() {
			for i := range 100 {
				tell([]string{"a", "b"}[i%2])
				time.Sleep(9 * time.Millisecond)
			}
		}()

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		var batches [][]string
		for ids, err := reader.next(ctx, statusDebounce); err == nil; ids, err = reader.next(ctx, statusDebounce) {
			batches = append(batches, ids)
		}
		assert.Equal(t, [][]string{{"a", "b"}, {"a", "b"}}, batches)
	})
}

func TestNothingOutlivesAClientOrTheServer(t *testing.T) {
	current, err := runner.Open(t.Context(), testrepo.New(t, "file", "").Dir, runner.Options{})
	require.NoError(t, err)
	withoutServer := goleak.IgnoreCurrent()
	address, stop := serveHere(t, current.Home, Options{})
	listen := func(path string) io.Closer {
		reply, err := http.Get("http://" + address + path)
		require.NoError(t, err)
		require.Equal(t, 200, reply.StatusCode)
		return reply.Body
	}

	staying := listen("/api/changes")
	withOneClient := goleak.IgnoreCurrent()
	for _, path := range []string{"/api/changes", "/api/events"} {
		require.NoError(t, listen(path).Close())
	}
	awaitIdle(t, withOneClient)
	stop()
	require.NoError(t, staying.Close())
	awaitIdle(t, withoutServer)
}

// awaitIdle waits until no goroutine is left but the known ones.
func awaitIdle(t *testing.T, known goleak.Option) {
	t.Helper()
	err := goleak.Find(known)
	for end := time.Now().Add(time.Minute); err != nil && time.Now().Before(end); {
		err = goleak.Find(known)
	}
	require.NoError(t, err)
}
