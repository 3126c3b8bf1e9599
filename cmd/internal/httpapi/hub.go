package httpapi

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
)

// repairEvery is how soon a listener hears of a process that has died.
const repairEvery = 2 * time.Second

// hub watches the projects' stores, and tells subscribers which have changed.
// It never waits for one: each has a set of news, which it empties at its own pace.
type hub struct {
	watcher *fsnotify.Watcher

	mu sync.Mutex
	// wanted holds the folders to watch, which need not exist yet.
	wanted      map[string]news
	subscribers map[*subscriber]bool
}

// news is a change to a project.
type news struct {
	project string
	// minor is a change to its sprint's dashboard, and to no record.
	minor bool
}

type subscriber struct {
	hub   *hub
	wake  chan struct{}
	wants func(news) bool
	heard map[string]bool // guarded by hub.mu
}

func newHub() (*hub, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	h := &hub{watcher: watcher, wanted: map[string]news{}, subscribers: map[*subscriber]bool{}}
	if dir := ops.ProjectListFolder(); dir != "" {
		h.wanted[dir] = news{}
		h.attach()
	}
	return h, nil
}

func (h *hub) watch(projectID string, store ops.StoreFolders) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, known := h.wanted[store.Top]; !known {
		h.wanted[store.Top] = news{projectID, true}
		h.wanted[store.Tasks] = news{project: projectID}
		h.wanted[store.Sprints] = news{project: projectID}
		h.attach()
	}
}

// attach watches each wanted folder, or while that is missing the nearest one
// above it. It returns the wanted ones that were not watched before.
func (h *hub) attach() (added []string) {
	watched := h.watcher.WatchList()
	for wanted := range h.wanted {
		// A folder may appear before the watch on its parent does, so look again.
		for last := ""; ; {
			dir := nearest(wanted)
			if dir == last || slices.Contains(watched, dir) {
				break
			}
			last = dir
			if h.watcher.Add(dir) == nil && dir == wanted {
				added = append(added, dir)
			}
		}
	}
	return added
}

func nearest(dir string) string {
	if _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir) {
		return nearest(filepath.Dir(dir))
	}
	return dir
}

// run passes changes on until ctx ends, and calls repair now and then while anyone listens.
func (h *hub) run(ctx context.Context, repair func(context.Context)) {
	defer h.watcher.Close()
	var repairing sync.WaitGroup
	defer repairing.Wait()
	repairing.Go(func() {
		for sleep(ctx, repairEvery) == nil {
			h.mu.Lock()
			listening := len(h.subscribers) > 0
			h.mu.Unlock()
			if listening {
				repair(ctx)
			}
		}
	})
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-h.watcher.Events:
			h.notice(event.Name)
		case <-h.watcher.Errors: //nolint:errcheck // whatever it is, events were lost and anything may have changed
			h.mu.Lock()
			h.attach()
			for _, about := range h.wanted {
				h.tell(about)
			}
			h.mu.Unlock()
		}
	}
}

func (h *hub) notice(path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.noticeFile(path)
	for wanted := range h.wanted {
		if !strings.HasPrefix(wanted+string(filepath.Separator), path+string(filepath.Separator)) {
			continue
		}
		for _, dir := range h.attach() { // its first files came before the watch
			files, _ := os.ReadDir(dir)
			for _, file := range files {
				h.noticeFile(filepath.Join(dir, file.Name()))
			}
		}
		return
	}
}

// noticeFile passes over heartbeats, logs and files that are still being written.
func (h *hub) noticeFile(path string) {
	about, wanted := h.wanted[filepath.Dir(path)]
	if name, isRecord := strings.CutSuffix(filepath.Base(path), ".json"); wanted && isRecord {
		if about.project == "" { // the list of projects
			about.project = name
		}
		h.tell(about)
	}
}

func (h *hub) tell(about news) {
	for s := range h.subscribers {
		if about.project != "" && s.wants(about) {
			s.heard[about.project] = true
			select {
			case s.wake <- struct{}{}:
			default:
			}
		}
	}
}

func (h *hub) subscribe(wants func(news) bool) *subscriber {
	s := &subscriber{hub: h, wake: make(chan struct{}, 1), wants: wants, heard: map[string]bool{}}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subscribers[s] = true
	return s
}

func (s *subscriber) close() {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	delete(s.hub.subscribers, s)
}

// next waits for a change, gathers more for the given time, and returns the
// projects. The time does not start again, or a busy project would never be told of.
func (s *subscriber) next(ctx context.Context, gather time.Duration) ([]string, error) {
	select {
	case <-ctx.Done():
	case <-s.wake:
	}
	if err := sleep(ctx, gather); err != nil {
		return nil, err
	}
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	select {
	case <-s.wake:
	default:
	}
	defer clear(s.heard)
	return slices.Sorted(maps.Keys(s.heard)), nil
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
