package executor

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/runner/internal/executor/mirror"
	"github.com/git-deckent/git-deckent/runner/internal/executor/resident"
	"github.com/git-deckent/git-deckent/runner/internal/sandbox/agenthome"
	"github.com/git-deckent/git-deckent/state"
)

// conversationFolder, in a worktree's git directory, has a folder for each agent.
const conversationFolder = "deckent-conversation"

// HasConversation reports whether the conversation with that id has come back from a container, so that the next can continue it.
func HasConversation(repo *gitops.Repo, task *state.Task, session string) bool {
	checkout, err := repo.CheckoutAt(task.Path)
	if err != nil || session == "" {
		return false
	}
	var files []string
	_ = filepath.WalkDir(filepath.Join(checkout.GitDir, conversationFolder), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, name)
		}
		return nil
	})
	if slices.ContainsFunc(files, func(name string) bool { return strings.Contains(filepath.Base(name), session) }) {
		return true
	}
	// Some agents keep every conversation in one database.
	return slices.ContainsFunc(files, func(name string) bool {
		content, _ := os.ReadFile(name)
		return bytes.Contains(content, []byte(session))
	})
}

// conversation is where the agent's conversation waits for the task's next container. It goes with the worktree.
func (c *Container) conversation() (mirror.Folder, mirror.Listing, error) {
	checkout, err := c.place.Repo.CheckoutAt(c.place.Task.Path)
	if err != nil {
		return mirror.Folder{}, nil, err
	}
	_, entries := agenthome.Conversations(c.record.Agent)
	folder := mirror.Folder{Dir: filepath.Join(checkout.GitDir, conversationFolder, c.record.Agent), Entries: entries}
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
