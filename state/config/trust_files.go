package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state/bounded"
)

// PluginDir holds a folder for each of a project's plugins.
const PluginDir = settingsDir + "/plugins"

// MaxPluginSize is the most that the files of one plugin may hold together.
const MaxPluginSize = 512 * bounded.MiB

// maxPluginFiles stops a link to a huge tree from hanging every command.
const maxPluginFiles = 50000

// fileItems lists what the working tree holds to accept, beyond our own settings.
func fileItems(home string) ([]trustItem, error) {
	if home == "" {
		return nil, nil
	}
	var items []trustItem
	for _, f := range agentFiles {
		found, err := f.items(home)
		if err != nil {
			return nil, err
		}
		items = append(items, found...)
	}
	for _, dir := range []string{PluginDir, ".opencode/plugin", ".opencode/plugins", ".opencode/tool", ".opencode/tools"} {
		found, err := pluginItems(home, dir)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", dir, err)
		}
		items = append(items, found...)
	}
	return items, nil
}

// pluginItems gives one item for each file or folder in dir.
func pluginItems(home, dir string) ([]trustItem, error) {
	names, err := folderNames(filepath.Join(home, dir))
	if err != nil {
		return nil, err
	}
	var items []trustItem
	for _, name := range names {
		if name == ".gitkeep" {
			continue
		}
		tree := treeHash{root: filepath.Join(home, dir), sum: sha256.New()}
		if err := tree.add(name, nil); err != nil {
			return nil, err
		}
		if tree.files == 0 {
			continue
		}
		what := fmt.Sprintf("%d files", tree.files)
		if tree.files == 1 {
			what = "1 file"
		}
		item := contentItem(path.Join(dir, name), what, hex.EncodeToString(tree.sum.Sum(nil)))
		if info, err := os.Stat(filepath.Join(tree.root, name)); dir == PluginDir && err == nil && info.IsDir() {
			item.plugin = filepath.Join(tree.root, name)
		}
		items = append(items, item)
	}
	return items, nil
}

// CopyPlugin copies what Trust covers of a plugin's folder, under the same name,
// into the folder parent. It returns the sum of the very bytes that it wrote.
func CopyPlugin(folder, parent string) (sum string, err error) {
	tree := treeHash{root: filepath.Dir(folder), copyTo: parent, sum: sha256.New()}
	err = tree.add(filepath.Base(folder), nil)
	return hex.EncodeToString(tree.sum.Sum(nil)), err
}

func contentItem(name, what, sum string) trustItem {
	return trustItem{hashed: name + " " + sum, shown: fmt.Sprintf("%s: %s, content %.12s", name, what, sum), sum: sum}
}

// folderNames lists dir in order, without the folders' own bookkeeping.
// A missing folder is empty.
func folderNames(dir string) ([]string, error) {
	if info, err := os.Stat(dir); isMissing(err) || (err == nil && !info.IsDir()) {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	var names []string
	for _, e := range entries {
		if name := e.Name(); name != ".git" && !strings.EqualFold(name, ".DS_Store") {
			names = append(names, name)
		}
	}
	return names, err
}

// treeHash sums names and contents. It follows symbolic links, since what
// runs is the link's target.
type treeHash struct {
	root, copyTo   string
	sum            hash.Hash
	files, visited int
	size           int64
}

func (t *treeHash) add(name string, parents []os.FileInfo) error {
	t.visited++
	if t.visited > maxPluginFiles {
		return fmt.Errorf("more than %d files in one plugin", maxPluginFiles)
	}
	full := filepath.Join(t.root, name)
	info, err := os.Stat(full)
	switch {
	case isMissing(err):
		return nil // A dangling link runs nothing.
	case err != nil:
		return err
	case info.Mode().IsRegular():
		t.size += info.Size()
		if t.size > int64(MaxPluginSize) {
			return fmt.Errorf("%s makes its plugin %w", name, MaxPluginSize)
		}
		return t.addFile(name, full, info.Mode())
	case !info.IsDir():
		return fmt.Errorf("%s: %w", name, bounded.ErrNotRegular)
	case slices.ContainsFunc(parents, func(p os.FileInfo) bool { return os.SameFile(p, info) }):
		return nil // A link back to a folder that is being summed.
	}
	children, err := folderNames(full)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := t.add(path.Join(name, child), append(parents, info)); err != nil {
			return err
		}
	}
	return nil
}

func (t *treeHash) addFile(name, full string, mode os.FileMode) error {
	f, err := os.Open(full)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()

	content := sha256.New()
	if t.copyTo == "" {
		_, err = io.Copy(content, f)
	} else {
		err = writeCopy(filepath.Join(t.copyTo, name), mode, io.TeeReader(f, content))
	}
	if err != nil {
		return err
	}
	t.files++
	_, err = fmt.Fprintf(t.sum, "%q %x\n", name, content.Sum(nil))
	return err
}

func writeCopy(path string, mode os.FileMode, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}
