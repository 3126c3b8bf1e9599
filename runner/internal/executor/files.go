package executor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/gitdir"
	"github.com/git-deckent/git-deckent/runner/internal/executor/mirror"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/agenthome"
	"github.com/git-deckent/git-deckent/state/bounded"
)

const maxResultSize = bounded.MiB

var resultName = path.Base(ResultFile)

// sendResult gives the worker the result file that it is to start with, if there is one.
func (c *Container) sendResult(ctx context.Context) error {
	if c.record.Reports == "" {
		return nil
	}
	data, err := bounded.ReadFile(os.DirFS(c.record.Reports), resultName, maxResultSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return unsent(err)
	}
	return c.WriteFile(ctx, ResultFile, data)
}

// collectResult makes the local result file the same as the container's. It warns of one that cannot be read.
func (c *Container) collectResult(ctx context.Context) (warning string, err error) {
	if _, err := os.Stat(c.record.Reports); err != nil {
		return "", nil // the run is over, and nobody will read the file
	}
	data, err := c.ReadFile(ctx, ResultFile, int64(maxResultSize))
	switch {
	case err == nil:
		return "", gitdir.Replace(c.record.Reports, resultName, withoutSecrets(data, c.Secrets()))
	case errors.Is(err, bounded.ErrNotRegular), errors.Is(err, maxResultSize):
		warning = "the worker's result file was not understood: " + err.Error()
	case !errors.Is(err, fs.ErrNotExist):
		return "", err // it may say NO_GO
	}
	return warning, os.RemoveAll(filepath.Join(c.record.Reports, resultName))
}

// conversation is where the agent's conversation waits for the task's next container. It goes with the worktree.
func (c *Container) conversation() (mirror.Folder, mirror.Listing, error) {
	checkout, err := c.place.Repo.CheckoutAt(c.record.Worktree)
	if err != nil {
		return mirror.Folder{}, nil, err
	}
	_, entries := agenthome.Conversations(c.record.Agent)
	folder := mirror.Folder{Dir: filepath.Join(checkout.GitDir, "deckent-conversation", c.record.Agent), Entries: entries}
	have, err := folder.List()
	return folder, have, err
}

// conversationCall has the secrets, since one of them may move the agent's folder. The command starts no other program.
func (c *Container) conversationCall(command resident.Command) call {
	return call{command: command, args: []string{c.record.Agent}, secrets: true}
}

func (c *Container) sendConversation(ctx context.Context) error {
	if c.record.Agent == "" {
		return nil
	}
	folder, have, err := c.conversation()
	if err != nil || len(have) == 0 {
		return unsent(err)
	}
	err = c.push(ctx, c.conversationCall(resident.ReceiveConversation), func(w io.Writer) error { return folder.Send(w, nil) })
	if err != nil {
		return fmt.Errorf("put the agent's conversation into the container: %w", err)
	}
	return nil
}

func (c *Container) collectConversation(ctx context.Context) error {
	if c.record.Agent == "" {
		return nil
	}
	folder, have, err := c.conversation()
	if err != nil {
		return err
	}
	listing, err := json.Marshal(have)
	if err != nil {
		return err
	}
	request := c.conversationCall(resident.SendConversation)
	request.stdin = bytes.NewReader(listing)
	return c.pull(ctx, request, func(r io.Reader) error {
		return folder.Receive(r, have, func(name string, content []byte) []byte {
			if strings.Contains(path.Base(name), ".db") {
				return content // a database has checksums
			}
			return withoutSecrets(content, c.Secrets())
		})
	})
}

// withoutSecrets masks the secrets that an agent has repeated. A short value or a number is no key, and
// could be part of the JSON around the text.
func withoutSecrets(content []byte, secrets []string) []byte {
	const shortestKey = 12
	for _, secret := range secrets {
		isKey := len(secret) >= shortestKey && strings.Trim(secret, "0123456789") != "" && !strings.HasPrefix(secret, "/")
		if !isKey {
			continue
		}
		quoted, _ := json.Marshal(secret)
		if inJSON := quoted[1 : len(quoted)-1]; bytes.Contains(content, inJSON) {
			content = bytes.ReplaceAll(content, inJSON, []byte("[redacted]"))
		}
		if bytes.Contains(content, []byte(secret)) {
			content = bytes.ReplaceAll(content, []byte(secret), []byte("[redacted]"))
		}
	}
	return content
}
