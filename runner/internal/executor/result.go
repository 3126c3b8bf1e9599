package executor

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/gitdir"
	"github.com/git-deckent/git-deckent/runner/internal/redact"
	"github.com/git-deckent/git-deckent/state/bounded"
)

const maxResultSize = bounded.MiB

var resultName = path.Base(ResultFile)

func (c *Container) reports() string { return c.place.Store.Path(c.record.Reports) }

// sendResult gives the worker the result file that it is to start with, if there is one.
func (c *Container) sendResult(ctx context.Context) error {
	data, err := bounded.ReadFile(os.DirFS(c.reports()), resultName, maxResultSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return unsent(err)
	}
	return c.WriteFile(ctx, ResultFile, data)
}

// collectResult makes the local result file the same as the container's. It warns of one that cannot be read.
func (c *Container) collectResult(ctx context.Context) (warning string, err error) {
	data, err := c.ReadFile(ctx, ResultFile, int64(maxResultSize))
	switch {
	case err == nil:
		// A run that ended without all of its work has removed the folder.
		if err := os.MkdirAll(c.reports(), 0o700); err != nil {
			return "", err
		}
		return "", gitdir.Replace(c.reports(), resultName, withoutSecrets(data, c.Secrets()))
	case errors.Is(err, bounded.ErrNotRegular), errors.Is(err, maxResultSize):
		warning = "the worker's result file was not understood: " + err.Error()
	case !errors.Is(err, fs.ErrNotExist):
		return "", err // it may say NO_GO
	}
	return warning, os.RemoveAll(filepath.Join(c.reports(), resultName))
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
		for _, form := range redact.Spellings(secret) {
			if bytes.Contains(content, []byte(form)) { // or each secret would cost a copy of the conversation
				content = bytes.ReplaceAll(content, []byte(form), []byte("[redacted]"))
			}
		}
	}
	return content
}
