package gitops

import (
	"hash/maphash"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// diskWalk is one walk of a folder, which compares it with a sorted list of files.
type diskWalk struct {
	top   string
	paths []string
	// same reports whether the file at paths[i] is as expected.
	same func(i int, now fileStat) bool
	// oneMode makes a folder count as extra unless it has the mode of the top.
	oneMode bool

	// differ lists the paths that are missing or not the same, by their place.
	differ []int
	// extra lists whatever else is there, without looking into it. A folder that
	// cannot be read is among it, and the .git at the top is not.
	extra []string

	topMode uint32
	found   sync.Mutex
	walkers errgroup.Group
}

func (s *diskWalk) run() {
	// More than there are cores, since a walker that has handed its folders on only waits.
	s.walkers.SetLimit(2 * runtime.GOMAXPROCS(0))
	if top, err := openFolder(s.top); err != nil {
		s.note(0, len(s.paths), "")
	} else {
		s.topMode, _ = top.mode()
		s.walk(top, "", 0, len(s.paths))
	}
	_ = s.walkers.Wait()
	slices.Sort(s.differ)
	slices.Sort(s.extra)
}

// child returns the name in the folder prefix under which paths[i] lies, and
// where the paths under that name end.
func child(paths []string, prefix string, i, end int) (name string, next int, isFolder bool) {
	name, _, isFolder = strings.Cut(paths[i][len(prefix):], "/")
	if !isFolder {
		return name, i + 1, false
	}
	below := paths[i][:len(prefix)+len(name)+1]
	count, _ := slices.BinarySearchFunc(paths[i:end], below, func(path, below string) int {
		if strings.HasPrefix(path, below) {
			return -1
		}
		return 1
	})
	return name, i + count, true
}

// walk looks at the folder prefix, which should hold paths[start:end], and closes it.
func (s *diskWalk) walk(here folder, prefix string, start, end int) {
	defer here.close()
	names, err := here.names()
	if err != nil || !s.hasTopMode(here) {
		s.note(start, end, prefix)
		return
	}

	expected := make([]string, 0, len(names))
	missing := false
	for i := start; i < end; {
		name, next, isFolder := child(s.paths, prefix, i, end)
		same := true
		if isFolder {
			err = s.descend(here, name, prefix+name+"/", i, next)
		} else {
			var now fileStat
			now, err = here.lstat(name)
			same = err == nil && s.same(i, now)
		}
		if err == nil {
			expected = append(expected, name)
		}
		if err != nil || !same {
			s.note(i, next)
			missing = true // even a file that is there now may have been, when the names were read
		}
		i = next
	}
	if !missing && sameNames(expected, names) {
		return
	}
	slices.Sort(expected)
	for _, name := range names {
		if _, known := slices.BinarySearch(expected, name); !known && prefix+name != ".git" {
			s.note(0, 0, prefix+name)
		}
	}
}

var nameSeed = maphash.MakeSeed()

// sameNames compares two lists in any order, by a sum, since sorting would slow
// the walk. Counting is not enough: a disk may find a file under another spelling.
func sameNames(some, others []string) bool {
	var difference uint64
	for _, name := range some {
		difference += maphash.String(nameSeed, name)
	}
	for _, name := range others {
		difference -= maphash.String(nameSeed, name)
	}
	return difference == 0
}

func (s *diskWalk) descend(from folder, name, prefix string, start, end int) error {
	below, err := from.open(name)
	if err != nil {
		return err
	}
	walk := func() error {
		s.walk(below, prefix, start, end)
		return nil
	}
	started := s.walkers.TryGo(walk)
	if !started {
		_ = walk()
	}
	return nil
}

func (s *diskWalk) hasTopMode(here folder) bool {
	if !s.oneMode {
		return true
	}
	mode, err := here.mode()
	return err == nil && mode == s.topMode
}

func (s *diskWalk) note(start, end int, extra ...string) {
	s.found.Lock()
	defer s.found.Unlock()
	for i := start; i < end; i++ {
		s.differ = append(s.differ, i)
	}
	for _, path := range extra {
		s.extra = append(s.extra, filepath.ToSlash(filepath.Clean(path)))
	}
}

// strays returns all that was found not to be as expected.
func (s *diskWalk) strays() []string {
	strays := slices.Clone(s.extra)
	for _, i := range s.differ {
		strays = append(strays, s.paths[i])
	}
	slices.Sort(strays)
	return slices.Compact(strays)
}
