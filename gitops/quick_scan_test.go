//go:build unix

package gitops

import (
	"crypto"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// oddSettings are shell commands that run before the first commit, or after it.
// Whether git applies a new rule to an untouched file depends on timing, so whatever
// brings one in, here and below, also touches the files.
var oddSettings = []string{
	"true",
	"git config core.fileMode false",
	"git config core.autocrlf true",
	"git config core.autocrlf input",
	"git config core.symlinks false",
	"git config core.ignoreCase true",
	"git config core.trustctime false; git config core.checkStat minimal",
	"git config core.untrackedCache true; git status",
	"git config status.showUntrackedFiles no",
	"git config index.version 4; git update-index --index-version 4",
	"git config filter.upper.clean 'tr a-z A-Z'; echo 'a filter=upper' >.git/info/attributes; touch a",
	"echo new >>.git/info/exclude",
}

// oddEdits are shell commands. $1 and $2 are paths.
var oddEdits = map[string]string{
	"write":            `room "$1"; echo "$2" >"$1"`,
	"write CRLF":       `room "$1"; printf 'one\r\n%s\r\n' "$2" >"$1"`,
	"same size, time":  `if plain "$1"; then touch -r "$1" .git/time; tr a-z b-za <"$1" >.git/text; cat .git/text >"$1"; touch -r .git/time "$1"; fi`,
	"touch":            `if plain "$1"; then touch "$1"; fi`,
	"delete":           `rm -rf "$1"`,
	"rename":           `if [ -e "$1" ]; then mv "$1" moving; room "$2"; mv moving "$2"; fi`,
	"mode":             `if plain "$1"; then chmod +x "$1"; fi`,
	"link":             `room "$1"; ln -s "$2" "$1"`,
	"file to folder":   `room "$1"; mkdir "$1"; echo "$2" >"$1/inner"`,
	"empty folder":     `room "$1"; mkdir "$1"`,
	"ignore":           `echo "/$1" >>.gitignore`,
	"ignore no longer": `: >.gitignore`,
	"ignore below":     `room dir/.gitignore; echo '*' >dir/.gitignore`,
	"attributes":       `echo '* text' >.gitattributes; find . -name .git -prune -o -type f -exec touch {} +`,
	"stage":            `git add -A`,
	"stage by force":   `git add -Af`,
	"unstage":          `git rm -rqf --cached --ignore-unmatch -- ":(literal)$1"`,
	"commit":           `git commit -q --allow-empty -m Work`,
	"refresh":          `git status`,
}

const oddHelpers = `
plain() { [ -f "$1" ] && [ ! -L "$1" ]; }
room() { for dir in "${1%%/*}" "$(dirname "$1")"; do if [ -L "$dir" ] || [ -f "$dir" ]; then rm "$dir"; fi; done; rm -rf "$1"; mkdir -p "$(dirname "$1")"; }
`

func TestQuickSnapshotEqualsAddingAll(t *testing.T) {
	testrepo.Seed(t, 60)
	names := rapid.SampledFrom([]string{"a", "b *", "crlf", "dir", "dir.x", "dir/d", "dir/é", "dir/deep/e", "link", "new", "new/n", "x.log", "out/kept", "out/o"})
	settings := rapid.SampledFrom(oddSettings)
	edits := rapid.SampledFrom(slices.Sorted(maps.Keys(oddEdits)))
	var tried, quick int
	rapid.Check(t, func(rt *rapid.T) {
		r := testrepo.Repo{T: rt, Dir: t.TempDir()}
		sh := func(script string, args ...string) string {
			var stderr strings.Builder
			cmd := exec.Command("sh", append([]string{"-ec", oddHelpers + script, "sh"}, args...)...)
			cmd.Dir = r.Dir
			cmd.Stderr = &stderr
			out, err := cmd.Output()
			require.NoError(rt, err, "%s\n%s", script, &stderr)
			return strings.TrimSpace(string(out))
		}
		r.Write(".gitignore", "*.log\nout/\n", "a", "a\n", "b *", "b\n", "crlf", "c\r\n", "dir.x", "x\n", "dir/d", "d\n", "dir/deep/e", "e\n", "out/kept", "k\n")
		sh(`git init -q --object-format "$1"; ln -s a link; `+settings.Draw(rt, "setting")+"; git add -Af; git commit -qm Start; "+settings.Draw(rt, "later setting"),
			rapid.SampledFrom([]string{"sha1", "sha1", "sha256"}).Draw(rt, "hash"))
		for range rapid.IntRange(0, 8).Draw(rt, "edits") {
			sh(oddEdits[edits.Draw(rt, "edit")], names.Draw(rt, "path"), names.Draw(rt, "other"))
		}

		repo, err := Open(t.Context(), r.Dir)
		require.NoError(rt, err)
		tried++
		snap, err := repo.Current.quickSnapshot(t.Context(), nil)
		if err != nil {
			return
		}
		quick++
		// Without file times, git reads every file.
		require.Equal(rt, sh(`git ls-files --stage -z >.git/entries; export GIT_INDEX_FILE=.git/copy
			git update-index -z --index-info <.git/entries; git add -A; git write-tree`), snap.Tree)
		full, err := repo.Current.fullSnapshot(t.Context(), nil)
		require.NoError(rt, err)
		require.Equal(rt, full.Staged, snap.Staged)
		require.Equal(rt, full.Tracked, snap.Tracked)
		require.ElementsMatch(rt, full.Ignored, snap.Ignored)
		require.Subset(rt, snap.Changed, full.Changed)
	})
	require.Greater(t, quick, tried*9/10, "most checkouts must take the quick way")
}

func FuzzParseIndex(f *testing.F) {
	r := testrepo.New(f, "a", "a\n", "dir/b", "b\n", "dir/bc", "c\n")
	for _, version := range []string{"2", "4"} {
		r.Git("update-index", "--index-version", version)
		data, err := os.ReadFile(filepath.Join(r.Dir, ".git", "index"))
		require.NoError(f, err)
		entries, err := parseIndex(string(data), crypto.SHA1.Size())
		require.NoError(f, err)
		require.Equal(f, []string{"a", "dir/b", "dir/bc"}, (&indexFile{entries: entries}).paths())
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, data string) {
		entries, err := parseIndex(data, crypto.SHA1.Size())
		if err != nil {
			return
		}
		again, err := parseIndex(string(encodeIndex(entries, crypto.SHA1)), crypto.SHA1.Size())
		require.NoError(t, err)
		require.Equal(t, (&indexFile{entries: entries}).paths(), (&indexFile{entries: again}).paths())
	})
}
