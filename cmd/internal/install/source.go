package install

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

const module = "github.com/git-deckent/git-deckent"

// source is this program's source code, ready to be built.
type source struct {
	name, dir string
	// commit is empty unless the folder holds exactly that commit.
	commit string
}

// sourceFile remembers the source. It is no setting, so no project can choose it.
func sourceFile() (string, error) {
	if config.UserDir() == "" {
		return "", errors.New("there is no home folder in which to remember the source")
	}
	return filepath.Join(config.UserDir(), "upgrade-source"), nil
}

func rememberedSource() (string, error) {
	path, err := sourceFile()
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if name := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF")); name != "" {
		return name, nil
	}
	return "", state.Refuse("there is no source to upgrade from").WithHint("name it once, with 'git deckent upgrade --from FOLDER|URL'")
}

func (s source) remember() error {
	path, err := sourceFile()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(s.name+"\n"), 0o600)
}

// openSource takes a folder as it is, and clones a URL into the empty folder spare.
func openSource(ctx context.Context, name, spare string) (s source, err error) {
	const hint = "name a clone of git-deckent, or its URL, with --from"
	s = source{name: name, dir: spare}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		s.dir, err = filepath.Abs(name)
		if err != nil {
			return s, err
		}
		s.name = s.dir
	} else if filepath.IsAbs(name) || !strings.Contains(name, ":") {
		return s, state.Refuse("%s is neither a folder nor a git URL", name).WithHint(hint)
	} else if err := gitops.CloneTip(ctx, name, spare); err != nil {
		return s, state.Refuse("the source could not be cloned: %v", err).WithHint(hint)
	}
	declared, _ := os.ReadFile(filepath.Join(s.dir, "go.mod"))
	words := strings.Fields(string(declared))
	if at := slices.Index(words, module); at < 1 || words[at-1] != "module" {
		return s, state.Refuse("%s does not hold the source of git-deckent", s).WithHint(hint)
	}
	s.commit = cleanCommit(ctx, s.dir)
	return s, nil
}

func cleanCommit(ctx context.Context, dir string) string {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		return "" // a repository above it is another's
	}
	repo, err := gitops.Open(ctx, dir)
	if err != nil || repo.Current == nil {
		return ""
	}
	if changed, err := repo.Current.ChangedPaths(ctx); err != nil || len(changed) > 0 {
		return ""
	}
	head, _ := repo.Current.Resolve(ctx, "HEAD")
	return head
}

// String leaves out what a URL has before its host, which may be a token.
func (s source) String() string {
	if address, err := url.Parse(s.name); err == nil && address.User != nil {
		address.User = nil
		return address.String()
	}
	return s.name
}
