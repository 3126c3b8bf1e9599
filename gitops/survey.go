package gitops

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// survey is one walk of a folder, which holds it against a sorted list of files.
type survey struct {
	top   string
	paths []string
	// same reports whether the file at paths[i] is as expected.
	same func(i int, now fileStat) bool
	// folderMode, if set, is the mode without which a folder counts as extra.
	folderMode fs.FileMode

	// differ lists the paths that are missing or not the same, by their place.
	differ []int
	// extra lists whatever else is there, without looking into it. A folder that
	// cannot be read is among it, and the .git at the top is not.
	extra []string

	found   sync.Mutex
	walkers errgroup.Group
}

func (s *survey) run() {
	// More than there are cores, since a walker that has handed its folders on only waits.
	s.walkers.SetLimit(2 * runtime.GOMAXPROCS(0))
	s.walk("", 0, len(s.paths))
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

// walk looks at the folder prefix, which should hold paths[start:end].
func (s *survey) walk(prefix string, start, end int) {
	folder, names, err := s.open(prefix)
	if err != nil {
		s.note(start, end, prefix)
		return
	}
	defer folder.Close()

	expected, missing := make([]string, 0, len(names)), false
	for i := start; i < end; {
		name, next, isFolder := child(s.paths, prefix, i, end)
		now, err := lstatIn(folder, name)
		switch first := i; {
		case err != nil, isFolder && now.mode != modeFolder:
			s.note(i, next)
			missing = true
		case isFolder:
			expected = append(expected, name)
			descend := func() error { s.walk(prefix+name+"/", first, next); return nil }
			if !s.walkers.TryGo(descend) {
				_ = descend()
			}
		default:
			expected = append(expected, name)
			if !s.same(i, now) {
				s.note(i, next)
				missing = true // it may have been, when the names were read
			}
		}
		i = next
	}
	if !missing && len(expected) == len(names) {
		return
	}
	slices.Sort(expected)
	for _, name := range names {
		if _, known := slices.BinarySearch(expected, name); !known && prefix+name != ".git" {
			s.note(0, 0, prefix+name)
		}
	}
}

func (s *survey) open(prefix string) (*os.File, []string, error) {
	folder, err := openFolder(filepath.Join(s.top, prefix))
	if err != nil {
		return nil, nil, err
	}
	names, err := folder.Readdirnames(-1)
	if err == nil && s.folderMode != 0 {
		if info, statErr := folder.Stat(); statErr != nil || info.Mode() != s.folderMode {
			err = errUnusual
		}
	}
	if err != nil {
		_ = folder.Close()
	}
	return folder, names, err
}

func (s *survey) note(start, end int, extra ...string) {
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
func (s *survey) strays() []string {
	strays := slices.Clone(s.extra)
	for _, i := range s.differ {
		strays = append(strays, s.paths[i])
	}
	slices.Sort(strays)
	return slices.Compact(strays)
}
