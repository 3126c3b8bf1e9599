package resident

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/runner/internal/executor/mirror"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/agenthome"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// read follows no link at the end of the path. The host limits the size.
func read(path string, out io.Writer) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return bounded.ErrNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(out, file)
	return err
}

func statusOfRead(err error) int {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return StatusMissing
	case errors.Is(err, bounded.ErrNotRegular):
		return StatusNotRegular
	}
	return 1
}

func write(path string, in io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, in)
	return errors.Join(err, file.Close())
}

func conversationOf(agent string) mirror.Folder {
	dir, entries := agenthome.Conversations(agent)
	return mirror.Folder{Dir: dir, Entries: entries}
}

// sendConversation reads what the host has, and writes the rest.
func sendConversation(agent string, in io.Reader, out io.Writer) error {
	var have mirror.Listing
	if err := json.NewDecoder(in).Decode(&have); err != nil {
		return err
	}
	return conversationOf(agent).Send(out, have)
}
