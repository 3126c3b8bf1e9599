package mirror

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newFolder(t *testing.T) Folder {
	return Folder{Dir: filepath.Join(t.TempDir(), "agent"), Entries: []string{"talks", "index"}}
}

func write(t *testing.T, f Folder, path, content string) {
	name := filepath.Join(f.Dir, path)
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
	require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
}

// filesAround returns every file in and beside the folder.
func filesAround(t *testing.T, f Folder) map[string]string {
	files := map[string]string{}
	around := os.DirFS(filepath.Dir(f.Dir))
	require.NoError(t, fs.WalkDir(around, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(around, name)
		files[strings.TrimPrefix(name, "agent/")] = string(content)
		return err
	}))
	return files
}

// copyOver returns how many bytes travelled.
func copyOver(t *testing.T, from, to Folder, edit func(string, []byte) []byte) int {
	have, err := to.List()
	require.NoError(t, err)
	var stream bytes.Buffer
	require.NoError(t, from.Send(&stream, have))
	size := stream.Len()
	require.NoError(t, to.Receive(&stream, have, edit))
	return size
}

func TestOnlyTheEntriesTravel(t *testing.T) {
	from := newFolder(t)
	write(t, from, "talks/a/one.jsonl", "one\n")
	write(t, from, "talks/empty", "")
	write(t, from, "index", "1")
	write(t, from, "login.json", "secret")
	require.NoError(t, os.Symlink("../login.json", filepath.Join(from.Dir, "talks", "link")))

	to := newFolder(t)
	copyOver(t, from, to, nil)
	assert.Equal(t, map[string]string{"talks/a/one.jsonl": "one\n", "talks/empty": "", "index": "1"}, filesAround(t, to))
}

func TestOnlyChangesTravel(t *testing.T) {
	long := strings.Repeat("line\n", 10_000)
	from := newFolder(t)
	for _, name := range []string{"same", "grows", "shrinks", "goes"} {
		write(t, from, "talks/"+name, long)
	}
	write(t, from, "talks/rewritten", "old")
	to := newFolder(t)
	copyOver(t, from, to, nil)

	write(t, from, "talks/grows", long+"more\n")
	write(t, from, "talks/shrinks", "line\n")
	write(t, from, "talks/rewritten", "new and longer")
	require.NoError(t, os.Remove(filepath.Join(from.Dir, "talks", "goes")))
	assert.Less(t, copyOver(t, from, to, nil), 500)
	assert.Equal(t, filesAround(t, from), filesAround(t, to))
}

func TestAnEditedFileStillFollows(t *testing.T) {
	mask := func(_ string, content []byte) []byte { return bytes.ReplaceAll(content, []byte("key"), []byte("*")) }
	from := newFolder(t)
	to := newFolder(t)
	for _, content := range []string{"a k", "a key", "a key, and more"} {
		write(t, from, "index", content)
		copyOver(t, from, to, mask)
	}
	assert.Equal(t, map[string]string{"index": "a *, and more"}, filesAround(t, to))
}

func TestABadStreamChangesNothing(t *testing.T) {
	var tooMany, tooLarge strings.Builder
	for i := range maxFiles + 1 {
		fmt.Fprintf(&tooMany, `{"path":"talks/%d","same":true}`+"\n", i)
		fmt.Fprintf(&tooLarge, `{"path":"talks/%d","same":true,"size":%d}`+"\n", i, maxFileSize)
	}
	for _, bad := range []struct{ stream, want string }{
		{`{"path":"talks/../../out"}` + "\n", "not asked for"},
		{`{"path":"talks/../settings.json"}` + "\n", "not asked for"},
		{`{"path":"/talks/a"}` + "\n", "not asked for"},
		{`{"path":"settings.json"}` + "\n", "not asked for"},
		{`{"path":"index","from":4,"size":9}` + "\n", "no byte 4"},
		{`{"path":"index","size":-1}` + "\n", "no byte 0"},
		{`{"path":"index","size":99999999999}` + "\n", "64 MiB"},
		{`{"path":"index","size":9}` + "\nshort", "unexpected EOF"},
		{strings.Repeat("x", 2*maxHeader), "buffer full"},
		{"", "EOF"},
		{tooMany.String(), "more than 5000 files"},
		{tooLarge.String(), "256 MiB"},
	} {
		to := newFolder(t)
		write(t, to, "index", "old")
		have, err := to.List()
		require.NoError(t, err)
		assert.ErrorContains(t, to.Receive(strings.NewReader(bad.stream), have, nil), bad.want)
		assert.Equal(t, map[string]string{"index": "old"}, filesAround(t, to))
	}
}
