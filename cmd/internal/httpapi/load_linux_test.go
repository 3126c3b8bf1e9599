package httpapi

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/git-deckent/git-deckent/cmd/internal/web"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

var loadSize = flag.String("load", "8,4,10", "the size of TestLoad, as `TASKS,WORKERS,CLIENTS`; the full one is 100,32,50")

// busy is a project whose workers wait for the lock on $HOME/gate, and then count aloud.
const busy = `agent = "counter"
max_workers = %d
max_fix_retries = 0
checks = {wrote = "ls *.out >/dev/null"}
[agents.counter]
protocol = "command"
command = ["sh", "-c", '''
echo begun; flock -s "$HOME/gate" true
for n in 0 1 2 3 4 5 6 7 8 9; do seq -f "$DECKENT_TASK_ID $n%%g" 0 9; sleep 0.1; done
echo done >"$DECKENT_TASK_ID.out"''']
`

// TestLoad runs a sprint under the eyes of many clients and a browser. The server
// is in this process, where its goroutines and descriptors can be counted.
func TestLoad(t *testing.T) {
	var tasks, workers, clients int
	_, err := fmt.Sscanf(*loadSize, "%d,%d,%d", &tasks, &workers, &clients)
	require.NoError(t, err, "-load")
	require.True(t, tasks >= workers && workers > 0 && clients >= 5, "-load needs a task for each worker, and 5 clients")
	ctx, cancel := context.WithTimeout(t.Context(), deadline+time.Duration(tasks)*15*time.Second)
	defer cancel()

	testrepo.Need(t, "chromium")
	testrepo.Need(t, "flock")
	s := newSite(t)
	t.Setenv("HOME", s.home)
	s.Commit("Load", "deckent.toml", fmt.Sprintf(busy, workers), "DIRECTIVES.md", numbered("## Task %d: Count\n", 1, tasks))
	s.deckent("trust")
	s.deckent("plan")
	options := runner.Options{Notice: func(m state.Message) { t.Errorf("the server said: "+m.Format, m.Args...) }}
	options.Program, err = exec.LookPath("git-deckent")
	require.NoError(t, err)
	current, err := runner.Open(ctx, s.Dir, options)
	require.NoError(t, err)
	sprint, err := brain.New(current).Latest()
	require.NoError(t, err)
	require.Len(t, sprint.TaskIDs, tasks)

	gate := flock.New(filepath.Join(s.home, "gate"))
	withoutServer := s.holdings()
	address, stop := serveHere(t, current.Home, Options{Opening: options, Files: web.Files()})
	audience := newAudience("http://"+address, current.Store)
	require.NoError(t, audience.call(ctx, "GET", "/api/projects", new(any)))
	withoutClients := s.holdings()

	require.NoError(t, gate.Lock())
	defer gate.Close()
	awaitCards, closeBoard := openBoard(ctx, t, audience.url+"/#/p/"+project.EntryOf(current).ID)
	awaitCards("To do", tasks)
	group, listening := errgroup.WithContext(ctx)
	audience.join(listening, group, clients, sprint.TaskIDs)
	began := time.Now()
	require.NoError(t, audience.call(ctx, "POST", "/api/start", new(any)))

	// Nobody can finish yet, so these workers are all at work at once.
	for len(processes(s.Dir, "flock")) < workers && listening.Err() == nil {
		time.Sleep(200 * time.Millisecond)
	}
	if listening.Err() == nil {
		awaitCards("In progress", workers)
		t.Logf("with %d workers: %d processes, %d descriptors, %d goroutines", workers, len(processes(s.Dir, "")), len(descriptors()), runtime.NumGoroutine())
	}
	require.NoError(t, gate.Close())
	require.NoError(t, group.Wait())
	awaitCards("Needs you", tasks)
	closeBoard()
	t.Logf("%d tasks in %v: %s", tasks, time.Since(began).Round(time.Second), audience)

	s.checkSprint(current, tasks)
	withoutClients.restored(t)
	stop()
	withoutServer.restored(t)
}

// numbered repeats the format for each number from first to last.
func numbered(format string, first, last int) string {
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&text, format, n)
	}
	return text.String()
}

// checkSprint looks wherever trouble with a lock would have left a mark.
func (s *site) checkSprint(r *runner.Runner, tasks int) {
	status, err := brain.New(r).Status(s.t.Context())
	require.NoError(s.t, err)
	assert.Equal(s.t, state.Progress{Done: tasks, Total: tasks}, status.Progress)
	assert.Empty(s.t, status.Alerts)
	assert.Empty(s.t, status.Record.Failures)
	for _, task := range status.Tasks {
		assert.Len(s.t, task.Runs, 1, task.ID)
		assert.EqualValues(s.t, "DONE", task.Verdict, "%s: %s", task.ID, task.Problem)
	}
	require.NoError(s.t, filepath.WalkDir(filepath.Join(s.Dir, ".git"), func(path string, _ fs.DirEntry, _ error) error {
		assert.NotEqual(s.t, ".lock", filepath.Ext(path), path)
		if filepath.Ext(path) == ".log" && strings.HasPrefix(path, r.Store.Path()) { // a detached process's stderr
			said, _ := os.ReadFile(path)
			assert.Regexp(s.t, `^(check wrote.*\n)*$`, string(said), path)
		}
		return nil
	}))
	s.Git("fsck", "--strict")
}

// openBoard shows a project's board in Chromium, and never reloads it.
func openBoard(ctx context.Context, t *testing.T, link string) (awaitCards func(column string, count int), closeBoard func()) {
	program := testrepo.Need(t, "chromium")
	ctx, quit := chromedp.NewExecAllocator(ctx, chromedp.ExecPath(program), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.WSURLReadTimeout(deadline), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-dev-shm-usage", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, closeTab := chromedp.NewContext(ctx)
	var reading errgroup.Group
	closeBoard = func() {
		closeTab()
		quit()
		assert.NoError(t, reading.Wait())
	}
	t.Cleanup(closeBoard)
	require.NoError(t, chromedp.Do(ctx))
	console := chromedp.Console(ctx)
	reading.Go(func() error {
		for message, err := range console {
			if err != nil {
				break
			} else if message.Type == "error" || message.Type == "exception" { // a failed request is one
				return fmt.Errorf("in the browser's console: %v", message)
			}
		}
		return nil
	})
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(link)))

	return func(column string, count int) {
		t.Helper()
		cards := fmt.Sprintf(`document.querySelectorAll('[aria-label=%q] .task-card').length`, column)
		for shown := -1; shown != count; time.Sleep(100 * time.Millisecond) {
			now, err := chromedp.Run(ctx, chromedp.Evaluate[int](cards))
			require.NoError(t, err, "%q has %d cards, and not %d", column, shown, count)
			shown = now
		}
	}, closeBoard
}

// holdings is what this process holds at one moment, when nothing runs in dir.
type holdings struct {
	dir         string
	goroutines  goleak.Option
	descriptors []string
}

func (s *site) holdings() holdings { return holdings{s.Dir, goleak.IgnoreCurrent(), descriptors()} }

// restored waits until nothing more is held.
func (h holdings) restored(t *testing.T) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Empty(t, processes(h.dir, ""), "processes")
		assert.Subset(t, h.descriptors, descriptors())
	}, time.Minute, 100*time.Millisecond)
	awaitIdle(t, h.goroutines)
	t.Logf("left: %d descriptors of %d before, %d goroutines", len(descriptors()), len(h.descriptors), runtime.NumGoroutine())
}

// descriptors names what this process has open.
func descriptors() (open []string) {
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil {
			open = append(open, filepath.Base(link)+" "+target)
		}
	}
	return open
}

// processes lists those that work below dir or are our children, zombies too.
// A name keeps only the programs that have it.
func processes(dir, name string) (found []string) {
	ours := fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		cwd, _ := os.Readlink(process + "/cwd")
		status, _ := os.ReadFile(process + "/status")
		program, _, _ := strings.Cut(strings.TrimPrefix(string(status), "Name:\t"), "\n")
		if (strings.HasPrefix(cwd+"/", dir+"/") || strings.Contains(string(status), ours)) && (name == "" || name == program) {
			found = append(found, process+" "+program)
		}
	}
	return found
}
