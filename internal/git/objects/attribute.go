package objects

import (
	"context"

	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// Attribute returns what the attribute files of a tree, and no others, say of each
// path: "set", "unset", "unspecified" or a value.
func (s Store) Attribute(ctx context.Context, tree, name string, paths []string) (map[string]string, error) {
	git, remove, err := readIntoIndex(ctx, s.WithoutAttributes, tree)
	if err != nil {
		return nil, err
	}
	defer remove()
	records, err := git("check-attr", "--cached", "-z", "--stdin", name).Input(gitcmd.JoinEnded(paths, "\x00")).Records(ctx)
	values := map[string]string{}
	for ; len(records) >= 3; records = records[3:] { // path, attribute, value
		values[records[0]] = records[2]
	}
	return values, err
}
