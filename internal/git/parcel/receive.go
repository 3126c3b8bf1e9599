package parcel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/standin"
)

const defaultLimit = 2 << 30

// arrival is one repository's share of a parcel, on its way into a checkout.
type arrival struct {
	checkout *gitops.Checkout
	record   *record
	back     returning
	limit    int64
	last     bool
	// prefix is the path of a submodule, with a slash.
	prefix     string
	submodules []*arrival
	result     *Received

	// folder holds what has arrived until it is taken in.
	folder      string
	refs        standin.Copy
	shallowFile string
	// known starts as [record.known], and grows with each pack.
	known []string
}

// Receive brings what [Pack] wrote into the checkout that was sent. It may be repeated, also by
// another process after a crash, but not by two at once. What was edited in the checkout meanwhile
// stays; where the worker has changed the same lines, it is saved under a ref that a warning names.
func Receive(ctx context.Context, r io.Reader, checkout *gitops.Checkout, o ReceiveOptions) (Received, error) {
	var result Received
	a := &arrival{checkout: checkout, limit: cmp.Or(o.Limit, defaultLimit), last: o.Last, result: &result}
	defer a.discard()
	// Nothing changes before all of the parcel is here.
	err := a.read(ctx, &reader{from: r, limit: a.limit})
	if err == nil {
		// Once files are being written, it is better to finish.
		err = a.take(context.WithoutCancel(ctx))
	}
	if err != nil {
		return result, fmt.Errorf("take the work back: %w", err)
	}
	return result, nil
}

func (a *arrival) read(ctx context.Context, r *reader) (err error) {
	a.record, err = readRecord(a.checkout.GitDir)
	if err != nil {
		return err
	}
	if err := r.readDescription(&a.back); err != nil {
		return err
	}
	if a.back.ID != a.record.ID {
		return errors.New("it is not from where this worktree was last sent")
	}
	if a.back.Idle {
		a.back = returning{Idle: true} // the rest has not been checked
		return nil
	}
	if err := a.back.checkForm(a.record.Head); err != nil {
		return err
	}
	if err := a.makeFolder(); err != nil {
		return err
	}
	for _, sent := range a.record.Submodules {
		if err := a.readSubmodule(ctx, r, sent); err != nil {
			return inSubmodule(sent.Path, err)
		}
	}
	for _, one := range a.back.Large {
		one.Mode = 0o666
		if err := one.readInto(r, a.refs.Path()); err != nil {
			return err
		}
	}
	for _, name := range []string{filesPack, historyPack} {
		if err := (extra{Path: rawPath(name), Mode: 0o600}).readInto(r, a.folder); err != nil {
			return err
		}
	}
	return nil
}

// The names of the two packs in an arrival's folder.
const (
	filesPack   = "files.pack"
	historyPack = "history.pack"
)

func (a *arrival) makeFolder() (err error) {
	a.folder = filepath.Join(folderOf(a.checkout.GitDir), "arriving")
	if err := os.RemoveAll(a.folder); err != nil { // a crash may have left one
		return err
	}
	a.refs, err = a.back.layOut(a.folder, a.record.Head)
	if err != nil {
		return err
	}
	a.shallowFile, err = cut(distinct(a.record.Cut, cutOf(a.checkout.Repo.CommonDir))).writeIn(a.folder)
	return err
}

func (a *arrival) discard() {
	if a.folder != "" {
		_ = os.RemoveAll(a.folder) // the next parcel tries again
	}
	for _, inner := range a.submodules {
		inner.discard()
	}
}

func (a *arrival) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if a.prefix != "" {
		warning = "in the submodule " + a.prefix + ", " + warning
	}
	a.result.Warnings = append(a.result.Warnings, warning)
}
