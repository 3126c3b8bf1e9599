package link

import (
	"fmt"
	"os"
)

// spool is a queue of bytes on disk: a ring of at most limit bytes, in a file
// that exists only while it holds any. The zero value takes nothing.
type spool struct {
	dir   string
	limit int

	file        *os.File
	start, size int
}

// add returns how many bytes it took, which is none if the spool or the disk is full.
func (s *spool) add(data []byte) int {
	if s.size == s.limit || !s.open() {
		return 0
	}
	end := (s.start + s.size) % s.limit
	room := min(s.limit-s.size, s.limit-end)
	n, _ := s.file.WriteAt(data[:min(len(data), room)], int64(end))
	s.size += n
	return n
}

func (s *spool) open() bool {
	if s.file != nil {
		return true
	}
	file, err := os.CreateTemp(s.dir, "spool-")
	if err != nil {
		return false
	}
	// Output may hold secrets, so the file keeps no name.
	_ = os.Remove(file.Name())
	s.file = file
	return true
}

// take removes and returns the oldest bytes, no more than most.
func (s *spool) take(most int) ([]byte, error) {
	data := make([]byte, min(most, s.size, s.limit-s.start))
	if _, err := s.file.ReadAt(data, int64(s.start)); err != nil {
		return nil, fmt.Errorf("read the saved output: %w", err)
	}
	s.start = (s.start + len(data)) % s.limit
	s.size -= len(data)
	if s.size == 0 {
		s.empty()
	}
	return data, nil
}

func (s *spool) empty() {
	if s.file != nil {
		_ = s.file.Close()
	}
	*s = spool{dir: s.dir, limit: s.limit}
}
