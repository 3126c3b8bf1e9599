package analyzer

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
)

// Size counts the tracked files, and the lines of those that are text.
type Size struct {
	Files int `json:"files"`
	Lines int `json:"lines"`
	// Classification is "small", "medium", "large" or "enterprise".
	Classification string `json:"classification"`
}

func classify(files int) string {
	switch {
	case files < 50:
		return "small"
	case files < 500:
		return "medium"
	case files < 2000:
		return "large"
	}
	return "enterprise"
}

func measure(ctx context.Context, home string, paths []string) (Size, error) {
	var lines atomic.Int64
	var counting sync.WaitGroup
	readers := runtime.NumCPU()
	for first := range readers {
		counting.Go(func() {
			buffer := make([]byte, 64<<10)
			for i := first; i < len(paths) && ctx.Err() == nil; i += readers {
				lines.Add(int64(countLines(filepath.Join(home, paths[i]), buffer)))
			}
		})
	}
	counting.Wait()
	return Size{Files: len(paths), Lines: int(lines.Load()), Classification: classify(len(paths))}, ctx.Err()
}

// countLines gives 0 for a binary file, a link, a submodule or a missing file.
func countLines(path string, buffer []byte) int {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return 0
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	lines := 0
	last := byte('\n')
	for {
		n, _ := file.Read(buffer)
		if n == 0 {
			break
		}
		if bytes.IndexByte(buffer[:n], 0) >= 0 {
			return 0
		}
		lines += bytes.Count(buffer[:n], []byte{'\n'})
		last = buffer[n-1]
	}
	if last != '\n' {
		lines++
	}
	return lines
}
