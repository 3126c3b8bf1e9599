package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// A record keeps so much of the start and the end of a longer output. With the
	// note between them, that is less than tailSize.
	startSize = 2 << 10
	endSize   = 5 << 10
	// keptFor is how long the file with a whole output stays.
	keptFor = 30 * 24 * time.Hour
)

// Transcript is all that one command printed. What is too long for a record goes into a file.
type Transcript struct {
	dir   string
	start strings.Builder
	size  int64
	file  *os.File
	// lost is true if there is to be no file, or it could not be written.
	lost bool
}

// NewTranscript returns a transcript whose file goes into dir. An empty dir means no file.
func NewTranscript(dir string) *Transcript { return &Transcript{dir: dir, lost: dir == ""} }

// Add takes the next part of the output, which has been redacted.
func (t *Transcript) Add(text string) {
	before := t.size
	t.size += int64(len(text))
	if before <= startSize+endSize {
		t.start.WriteString(text)
		text = t.start.String()
	}
	if t.size <= startSize+endSize || t.lost || before >= MaxLog {
		return
	}
	var err error
	if t.file == nil {
		t.file, err = newOutputFile(t.dir)
	}
	if err == nil {
		_, err = t.file.WriteString(text)
	}
	t.lost = err != nil
}

// End returns the output for a record, given its last lines. If that lacks its
// middle and keep is set, it also returns the file that has all of it.
func (t *Transcript) End(last string, keep bool) (output, file string) {
	if t.size <= startSize+endSize {
		return strings.TrimRight(t.start.String(), "\n"), ""
	}
	if t.file != nil {
		file = t.file.Name()
		if err := t.file.Close(); err != nil || t.lost || !keep {
			_ = os.Remove(file)
			file = ""
		}
	}
	start := firstLines(t.start.String(), startSize)
	end := lastLines(last, endSize)
	note := fmt.Sprintf("about %d bytes are left out here", t.size-int64(len(start)+len(end)))
	switch {
	case file != "" && t.size > MaxLog:
		note += fmt.Sprintf("; the first %d MiB are in %s", MaxLog>>20, file)
	case file != "":
		note += "; all of the output is in " + file
	}
	return fmt.Sprintf("%s\n[%s]\n%s", start, note, end), file
}

// firstLines returns about size bytes from the start of a longer text, as whole lines if it can.
func firstLines(text string, size int) string {
	if end := strings.LastIndexByte(text[:size], '\n'); end > 0 {
		return text[:end]
	}
	return text[:charStart(text, size)]
}

// newOutputFile also deletes the files that have had their time.
func newOutputFile(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return os.CreateTemp(dir, "*.log")
}
