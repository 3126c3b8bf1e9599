package mirror

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/git/gitdir"
)

// Receive stores what Send wrote for that listing, and removes the listed files that the sender no longer has.
// Each file is replaced in one step. If edit is set, it may change a file's content first.
func (f Folder) Receive(r io.Reader, have Listing, edit func(path string, content []byte) []byte) error {
	stream := bufio.NewReaderSize(r, maxHeader)
	sent := map[string]bool{}
	var total int64
	for {
		head, err := readHeader(stream)
		if err != nil {
			return err
		} else if head.End {
			return f.removeOthers(have, sent)
		}
		total += head.Size
		switch {
		case !f.holds(head.Path) || sent[head.Path]:
			return fmt.Errorf("the file %q was not asked for", head.Path)
		case head.From < 0 || head.From > head.Size || head.From > have[head.Path].Size:
			return fmt.Errorf("the file %q has no byte %d", head.Path, head.From)
		case head.Size > int64(maxFileSize):
			return fmt.Errorf("the file %q: %w", head.Path, maxFileSize)
		case total > int64(maxTotalSize):
			return fmt.Errorf("the files together: %w", maxTotalSize)
		case len(sent) == maxFiles:
			return fmt.Errorf("there are more than %d files", maxFiles)
		}
		sent[head.Path] = true
		if head.Same {
			continue
		}
		if err := f.store(head, stream, edit); err != nil {
			return err
		}
	}
}

func readHeader(stream *bufio.Reader) (head header, err error) {
	line, err := stream.ReadSlice('\n')
	if err == nil {
		err = json.Unmarshal(line, &head)
	}
	if err != nil {
		return head, fmt.Errorf("read the next file's name: %w", err)
	}
	return head, nil
}

func (f Folder) store(head header, stream io.Reader, edit func(path string, content []byte) []byte) error {
	name := filepath.Join(f.Dir, filepath.FromSlash(head.Path))
	content := make([]byte, head.Size)
	if err := readStart(name, content[:head.From]); err != nil {
		return err
	}
	if _, err := io.ReadFull(stream, content[head.From:]); err != nil {
		return fmt.Errorf("read the file %q: %w", head.Path, err)
	}
	if edit != nil {
		content = edit(head.Path, content)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return gitdir.Replace(filepath.Dir(name), filepath.Base(name), content)
}

// readStart fills start with the first bytes of a file.
func readStart(name string, start []byte) error {
	if len(start) == 0 {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.ReadFull(file, start)
	return err
}

func (f Folder) removeOthers(have Listing, sent map[string]bool) error {
	for path := range have {
		if sent[path] {
			continue
		}
		if err := os.Remove(filepath.Join(f.Dir, filepath.FromSlash(path))); unlessMissing(err) != nil {
			return err
		}
	}
	return nil
}
