package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Trust is what a project would run on the user's machine, and whether the
// user has agreed to it.
type Trust struct {
	Hash string `json:"hash"`
	// Items has one readable line per thing to accept.
	Items    []string `json:"items"`
	Accepted bool     `json:"accepted"`
	// Plugins has the sum that went into Hash for each plugin's folder.
	Plugins map[string]string `json:"-"`

	// repo names the folder that holds one file per accepted hash.
	// Separate files let processes accept at the same time without a lock.
	repo string
	// needless is set if the repository has never had anything to accept.
	needless bool
}

// trustItem is one thing to accept. What is shown may hide a secret.
type trustItem struct {
	hashed, shown string
	// plugin is the folder of one of our own plugins, whose content has that sum.
	plugin, sum string
}

// Trust looks at the settings that Load read from the project, and at the
// plugins and the agents' own hooks and servers now in the working tree home.
// repoKey identifies the repository: pass its git common directory.
//
// DECKENT_TRUST=1 accepts anything, and records nothing.
func (c *Config) Trust(home, repoKey string) (*Trust, error) {
	items, err := fileItems(home)
	if err != nil {
		return nil, err
	}
	hashed := slices.Clone(c.NeedsTrust)
	shown := slices.Clone(c.NeedsTrust)
	plugins := map[string]string{}
	for _, item := range append(c.executorItems(), items...) {
		if item.plugin != "" {
			plugins[item.plugin] = item.sum
		}
		hashed = append(hashed, item.hashed)
		shown = append(shown, item.shown)
	}
	if resolved, err := filepath.EvalSymlinks(repoKey); err == nil {
		repoKey = resolved
	}
	t := &Trust{Hash: digest(fmt.Sprintf("%q", hashed)), Items: []string{}, Plugins: plugins, repo: digest(repoKey)}
	for _, s := range shown {
		t.Items = append(t.Items, printable(s))
	}

	accepted, err := t.acceptedHashes()
	if err != nil {
		return nil, fmt.Errorf("read accepted settings: %w", err)
	}
	t.needless = len(hashed) == 0 && len(accepted) == 0
	t.Accepted = t.needless || slices.Contains(accepted, t.Hash) || os.Getenv("DECKENT_TRUST") == "1"
	if len(hashed) == 0 && !t.Accepted {
		t.Items = []string{"every check, command and plugin that you accepted has been removed"}
	}
	return t, nil
}

// Accept remembers that the user agreed to Items.
func (t *Trust) Accept() error {
	// Recording "nothing" now would approve a later removal of every check.
	if !t.needless {
		dir, err := makeUserDir("trust", t.repo)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, t.Hash), []byte(strings.Join(t.Items, "\n")+"\n"), 0o600)
		}
		if err != nil {
			return fmt.Errorf("record accepted settings: %w", err)
		}
	}
	t.Accepted = true
	return nil
}

// Require returns an *UntrustedError unless the project is accepted.
func (t *Trust) Require() error {
	if t.Accepted {
		return nil
	}
	return &UntrustedError{Items: t.Items}
}

func (t *Trust) acceptedHashes() ([]string, error) {
	dir := UserDir()
	if dir == "" {
		return nil, nil
	}
	return folderNames(filepath.Join(dir, "trust", t.repo))
}

// makeUserDir creates a private folder in UserDir.
func makeUserDir(names ...string) (string, error) {
	dir := UserDir()
	if dir == "" {
		return "", errors.New("no home directory is set")
	}
	dir = filepath.Join(dir, filepath.Join(names...))
	return dir, os.MkdirAll(dir, 0o700)
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// printable escapes what could redraw or reorder a line on a terminal.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
