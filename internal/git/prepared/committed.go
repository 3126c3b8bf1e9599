package prepared

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/gitdir"
	"github.com/git-deckent/git-deckent/internal/git/objects"
)

// elsewhereFile, beside [recordFile], lists what was made in a container, and came here inside a commit.
const elsewhereFile = "deckent-prepared-elsewhere.json"

// mostElsewhere bounds that list. A single match is enough for [IsCommitted].
const mostElsewhere = 1000

// Made is a version of a file that preparing made.
type Made struct {
	Path  []byte
	Entry objects.Entry
}

// IsCommitted reports whether a commit between the two holds something that preparing made: here in one of the paths, or elsewhere.
func IsCommitted(ctx context.Context, checkout *gitops.Checkout, paths []string, since, tip string) (bool, error) {
	here, err := madeIn(checkout, paths)
	elsewhere, elsewhereErr := madeElsewhere(checkout)
	if err := errors.Join(err, elsewhereErr); err != nil {
		return false, err
	}
	committed, err := committedAmong(ctx, checkout, append(here, elsewhere...), since, tip)
	return len(committed) > 0, err
}

// Committed lists what preparing made in the paths, and a commit between the two holds. It is for [NoteElsewhere].
func Committed(ctx context.Context, checkout *gitops.Checkout, paths []string, since, tip string) ([]Made, error) {
	made, err := madeIn(checkout, paths)
	if err != nil || since == tip {
		return nil, err
	}
	committed, err := committedAmong(ctx, checkout, made, since, tip)
	return committed[:min(len(committed), mostElsewhere)], err
}

// NoteElsewhere tells a checkout what [Committed] found in a copy of it.
func NoteElsewhere(checkout *gitops.Checkout, made []Made) error {
	known, err := madeElsewhere(checkout)
	if err != nil {
		return err
	}
	fresh := slices.DeleteFunc(slices.Clone(made[:min(len(made), mostElsewhere)]), func(one Made) bool {
		return slices.ContainsFunc(known, func(other Made) bool { return one.Entry == other.Entry && bytes.Equal(one.Path, other.Path) })
	})
	if len(fresh) == 0 {
		return nil
	}
	all := slices.Concat(fresh, known)
	data, err := json.Marshal(all[:min(len(all), mostElsewhere)])
	if err != nil {
		return err
	}
	return gitdir.Replace(checkout.GitDir, elsewhereFile, data)
}

func madeIn(checkout *gitops.Checkout, paths []string) (made []Made, err error) {
	edits, err := read(checkout)
	for _, path := range paths {
		if one, recorded := edits[path]; recorded {
			made = append(made, Made{Path: one.Path, Entry: one.Made})
		}
	}
	return made, err
}

func madeElsewhere(checkout *gitops.Checkout) (made []Made, err error) {
	file := filepath.Join(checkout.GitDir, elsewhereFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &made); err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it, and commits may land with what set-up changed: %w", file, err)
	}
	return made, nil
}

func committedAmong(ctx context.Context, checkout *gitops.Checkout, made []Made, since, tip string) ([]Made, error) {
	if len(made) == 0 {
		return nil, nil
	}
	versions, err := committedVersions(ctx, checkout, since, tip)
	return slices.DeleteFunc(made, func(one Made) bool { return !slices.Contains(versions[string(one.Path)], one.Entry) }), err
}
