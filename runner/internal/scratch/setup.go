package scratch

import (
	"context"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state"
)

// setUp runs each set-up command, but for an installer whose output can be used again.
func (c *Checkout) setUp(ctx context.Context, shell *step.Shell) error {
	if err := touchPythonManifests(c.Dir); err != nil {
		return err
	}
	for number, command := range c.pool.Settings.Worktree.Setup {
		if call, ok := parseInstall(command); ok {
			if err := c.install(ctx, shell, number, call); err != nil {
				return err
			}
			command = call.rest
		}
		if command == "" {
			continue
		}
		if err := c.run(ctx, shell, command); err != nil {
			return err
		}
	}
	return nil
}

func (c *Checkout) limit() time.Duration { return time.Duration(c.pool.Settings.CheckTimeout) }

func (c *Checkout) run(ctx context.Context, shell *step.Shell, command string) error {
	return shell.Setup(ctx, c.Dir, []string{command}, c.limit())
}

// install runs the installer unless its earlier output is proved to be what it would write now.
func (c *Checkout) install(ctx context.Context, shell *step.Shell, number int, call installCall) error {
	recipe, err := c.recipe(ctx, shell, call)
	if err != nil {
		slog.Debug("installing afresh", "why", err)
		return c.run(ctx, shell, call.command)
	}
	installed := &install{top: c.Dir, aside: filepath.Join(c.Aside(), "install-"+strconv.Itoa(number))}
	reused := installed.bringBack(recipe)
	if reused {
		shell.Emit(state.EventTool, state.EventParams{Name: "reused", Text: call.command})
		c.installs = append(c.installs, installed)
		return nil
	}

	before, err := c.Checkout().UntrackedPaths(ctx)
	if err != nil {
		return err
	}
	if err := c.run(ctx, shell, call.command); err != nil {
		return err
	}
	after, err := c.Checkout().UntrackedPaths(ctx)
	if err != nil {
		return err
	}
	made := slices.DeleteFunc(after, func(name string) bool { return slices.Contains(before, name) })
	// With nothing made, the packages went somewhere that other trees change too.
	if len(made) == 0 || slices.ContainsFunc(made, func(name string) bool { return path.Base(name) != call.output }) {
		return nil
	}
	if err := installed.record(recipe, made, call.refuses); err != nil {
		slog.Debug("not keeping what was installed", "why", err)
		return nil
	}
	c.installs = append(c.installs, installed)
	return nil
}

// touchPythonManifests makes uv build each local package again. It keeps the wheel
// in a cache of its own for as long as the manifest's time stays the same.
func touchPythonManifests(top string) error {
	now := time.Now()
	return filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && slices.Contains([]string{"pyproject.toml", "setup.py"}, entry.Name()) {
			return os.Chtimes(file, time.Time{}, now)
		}
		return nil
	})
}
