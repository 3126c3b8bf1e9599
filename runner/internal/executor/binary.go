package executor

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine/container"
	"github.com/git-deckent/git-deckent/state"
)

// sendBinary writes our own binary for the script, after a line with its form and size.
func (c *Container) sendBinary(ctx context.Context, conn *connection, hasGzip bool) error {
	form := "plain"
	path, err := c.place.program()
	if err == nil && hasGzip && !c.isOnThisMachine() {
		form = "gzip"
		path, err = compressed(ctx, c.place.Store, path)
	}
	if err != nil {
		return fmt.Errorf("copy git-deckent into the container: %w", err)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("copy git-deckent into the container: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}

	stalled := time.AfterFunc(answerTime, func() { _ = conn.Close() })
	defer stalled.Stop()
	fmt.Fprintln(conn, form, info.Size())
	// If a write fails, the script's last words say why.
	for err == nil {
		stalled.Reset(answerTime)
		_, err = io.CopyN(conn, file, 256<<10)
	}
	if !stalled.Stop() {
		return fmt.Errorf("copy git-deckent into the container: %s exec took nothing in %s", conn.name, answerTime)
	}
	return nil
}

// isOnThisMachine reports an engine for which unpacking would take longer than it saves.
func (c *Container) isOnThisMachine() bool {
	return c.record.Address.Program != kubectl && container.IsOnThisMachine(c.record.Address)
}

func (p Place) program() (string, error) {
	if p.Program == "" {
		return os.Executable()
	}
	return p.Program, nil
}

// compressed returns the path of a compressed copy of the program. The store's cache keeps that of the newest one.
func compressed(ctx context.Context, store *state.Store, program string) (string, error) {
	info, err := os.Stat(program)
	if err != nil {
		return "", err
	}
	// Twenty tasks that start together compress it once.
	lock, err := store.Lock(ctx, "resident")
	if err != nil {
		return "", err
	}
	defer lock.Release()
	folder := store.Path("cache", "resident")
	path := filepath.Join(folder, fmt.Sprintf("%d-%d.gz", info.Size(), info.ModTime().UnixNano()))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	_ = os.RemoveAll(folder)
	if err := store.MakeDir("cache", "resident"); err != nil {
		return "", err
	}
	if err := compress(program, path+".new"); err != nil {
		return "", err
	}
	return path, os.Rename(path+".new", path)
}

func compress(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	zipper, _ := gzip.NewWriterLevel(target, gzip.BestSpeed)
	_, err = io.Copy(zipper, source)
	return errors.Join(err, zipper.Close(), target.Sync(), target.Close())
}
