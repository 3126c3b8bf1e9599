package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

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
	for _, dir := range []string{settingsDir + "/plugins", ".opencode/plugin", ".opencode/plugins", ".opencode/tool", ".opencode/tools"} {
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
		items = append(items, contentItem(path.Join(dir, name), what, hex.EncodeToString(tree.sum.Sum(nil))))
	}
	return items, nil
}

func contentItem(name, what, sum string) trustItem {
	return trustItem{hashed: name + " " + sum, shown: fmt.Sprintf("%s: %s, content %.12s", name, what, sum)}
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
	root           string
	sum            hash.Hash
	files, visited int
}

func (t *treeHash) add(name string, parents []os.FileInfo) error {
	if t.visited++; t.visited > maxPluginFiles {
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
		return t.addFile(name, full)
	case !info.IsDir():
		return fmt.Errorf("%s: %w", name, errNotRegular)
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

func (t *treeHash) addFile(name, full string) error {
	f, err := os.Open(full)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()

	content := sha256.New()
	if _, err := io.Copy(content, f); err != nil {
		return err
	}
	t.files++
	_, err = fmt.Fprintf(t.sum, "%q %x\n", name, content.Sum(nil))
	return err
}
