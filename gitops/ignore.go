package gitops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/private"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// KeepPrivate keeps the files out of every snapshot, whatever becomes of the
// rules that ignore them.
func (c *Checkout) KeepPrivate(paths []string) error {
	return private.Write(c.GitDir, paths)
}

func (c *Checkout) privateFiles() (map[string]bool, error) {
	paths, err := private.Read(c.GitDir)
	files := make(map[string]bool, len(paths))
	for _, path := range paths {
		files[path] = true
	}
	return files, err
}

// IgnoredPaths lists the ignored files and, ending in a slash, folders.
func (c *Checkout) IgnoredPaths(ctx context.Context) ([]string, error) {
	records, err := c.git("status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all",
		"--ignored=matching", "--ignore-submodules=all").Records(ctx)
	return parseStatus(records).ignored, err
}

// UntrackedPaths lists all that the index lacks, ignored or not. A folder with
// nothing tracked in it is one entry, ending in a slash.
func (c *Checkout) UntrackedPaths(ctx context.Context) ([]string, error) {
	return c.git("ls-files", "--others", "--directory", "-z").Records(ctx)
}

// IgnoreRule is the rule that hides a path.
type IgnoreRule struct {
	Path    string
	Pattern string
	// File is the .gitignore in the checkout that holds the rule, if one does.
	File string
	// Shared is true for a rule in the repository's info/exclude.
	Shared bool
}

// IgnoreRules says which rule ignores each path. Private files are left out.
func (c *Checkout) IgnoreRules(ctx context.Context, paths []string) ([]IgnoreRule, error) {
	private, err := c.privateFiles()
	if err != nil {
		return nil, err
	}
	var asked []string
	for _, path := range paths {
		if !private[path] {
			asked = append(asked, "./"+path) // so that a leading colon is no pathspec magic
		}
	}
	if len(asked) == 0 {
		return nil, nil
	}
	records, err := c.git("check-ignore", "--no-index", "--verbose", "-z", "--stdin").Input(gitcmd.JoinEnded(asked, "\x00")).Records(ctx)
	if err != nil && !gitcmd.SaidNo(err) {
		return nil, err
	}
	var rules []IgnoreRule
	for ; len(records) >= 4; records = records[4:] { // source, line, pattern, path
		rule := IgnoreRule{Path: strings.TrimPrefix(records[3], "./"), Pattern: records[2]}
		if source := records[0]; sameFile(absolute(c.Dir, source), c.Repo.excludeFile()) {
			rule.Shared = true
		} else if filepath.IsLocal(source) {
			rule.File = source
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func (r *Repo) excludeFile() string { return filepath.Join(r.CommonDir, "info", "exclude") }

// ExcludeRules returns the patterns in the repository's info/exclude.
func (r *Repo) ExcludeRules() ([]string, error) {
	data, err := os.ReadFile(r.excludeFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return IgnorePatterns(string(data)), nil
}

// IgnorePatterns returns the patterns in the text of an ignore file.
func IgnorePatterns(text string) []string {
	var patterns []string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, " \r\n")
		if line != "" && line[0] != '#' {
			patterns = append(patterns, line)
		}
	}
	return patterns
}

// Exclude hides a path below the top of every checkout, through info/exclude.
// A folder's path ends in a slash.
func (r *Repo) Exclude(path string) error {
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
	rules, err := r.ExcludeRules()
	if err != nil || slices.Contains(rules, pattern) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.excludeFile()), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(r.excludeFile(), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	last := []byte{'\n'}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		_, _ = file.ReadAt(last, info.Size()-1)
	}
	if last[0] != '\n' {
		pattern = "\n" + pattern
	}
	_, err = fmt.Fprintln(file, pattern)
	return errors.Join(err, file.Close())
}
