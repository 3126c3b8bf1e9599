package plugin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
	"github.com/git-deckent/git-deckent/worktree"
)

// Install copies a plugin from a folder or a git URL into the working tree home,
// whole or not at all. It runs none of it, and does not accept it for the user.
func Install(ctx context.Context, home, source string) (*Plugin, error) {
	info, err := os.Stat(source)
	if isFolder := err == nil && info.IsDir(); !isFolder && !strings.Contains(source, ":") {
		return nil, state.Refuse("%s is neither a folder nor a git URL", source).WithHint("name the folder that holds the plugin's manifest.json")
	} else if !isFolder {
		clone, err := os.MkdirTemp("", "deckent-plugin-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(clone)
		if err := gitops.CloneTip(ctx, source, clone); err != nil {
			return nil, state.Refuse("the plugin could not be cloned: %v", err).WithHint("check the URL with 'git ls-remote'")
		}
		source = clone
	}

	manifest, err := ReadManifest(source)
	if err != nil {
		return nil, notInstalled(err)
	}
	if old, err := find(home, manifest.Name); err != nil {
		return nil, err
	} else if old != nil {
		return nil, state.Refuse("the plugin %s is already installed", old.Name).WithHint("to replace it, first type 'git deckent plugin remove %s'", old.Name)
	}
	source, err = filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	if err := place(ctx, home, source, manifest.Name); err != nil {
		return nil, notInstalled(err)
	}
	return &Plugin{Manifest: manifest, Dir: filepath.Join(home, config.PluginDir, manifest.Name)}, nil
}

func notInstalled(err error) error {
	return state.Refuse("the plugin was not installed: %v", err).WithHint("see what a plugin holds with 'git deckent plugin install -h'")
}

// place builds the copy beside the plugins, where Trust does not look, and moves
// it among them in one step.
func place(ctx context.Context, home, source, name string) error {
	settings := filepath.Dir(config.PluginDir)
	if real, err := filepath.EvalSymlinks(source); err != nil {
		return err
	} else if worktree.Inside(filepath.Join(home, settings), real) {
		return errors.New("it would be copied into itself, so it needs a folder of its own")
	}
	project, err := os.OpenRoot(home) // .deckent may be a link that leads out
	if err != nil {
		return err
	}
	defer project.Close()
	if _, err := project.Lstat(settings); errors.Is(err, fs.ErrNotExist) {
		defer func() { _ = project.Remove(settings) }() // if it is still empty
	}
	stage := filepath.Join(settings, "installing-"+rand.Text())
	if err := project.MkdirAll(stage, 0o777); err != nil {
		return err
	}
	defer func() { _ = project.RemoveAll(stage) }()

	err = os.CopyFS(filepath.Join(home, stage), &sourceFS{ReadLinkFS: os.DirFS(source).(fs.ReadLinkFS)})
	if odd, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrInvalid) {
		return fmt.Errorf("%s is not a file, a folder or a link", odd.Path)
	} else if err != nil {
		return err
	}
	if err := errors.Join(checkLinks(filepath.Join(home, stage)), ctx.Err()); err != nil {
		return err
	}
	if err := project.MkdirAll(config.PluginDir, 0o777); err != nil {
		return err
	}
	return project.Rename(stage, filepath.Join(config.PluginDir, name))
}

// sourceFS hides git's own files, which would make the plugin a repository
// inside the project's. It refuses a folder before too much of it is copied.
type sourceFS struct {
	fs.ReadLinkFS
	size int64
}

func (s *sourceFS) ReadDir(name string) (kept []fs.DirEntry, err error) {
	entries, err := fs.ReadDir(s.ReadLinkFS, name)
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), ".git") {
			kept = append(kept, entry)
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			s.size += info.Size()
		}
	}
	if s.size > int64(config.MaxPluginSize) {
		return nil, fmt.Errorf("it is %w", config.MaxPluginSize)
	}
	return kept, err
}

// checkLinks refuses a link to anything but a part of the plugin.
func checkLinks(dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink {
			if _, err := root.Stat(name); err != nil {
				return fmt.Errorf("the link %s leads out of the plugin, or nowhere", name)
			}
		}
		return err
	})
}
