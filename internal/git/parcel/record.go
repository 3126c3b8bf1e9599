package parcel

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/gitdir"
	"github.com/git-deckent/git-deckent/internal/git/standin"
)

// record is what a checkout remembers of the repository that it was sent to.
type record struct {
	// ID tells that repository from any other, and Count is how many of its parcels have changed something.
	ID    string
	Count int

	Branch, KeepUnder string
	Cut               cut
	// Sent are the commits and trees that went there, and Commits those that it has named since.
	Sent, Commits []string
	Submodules    []submoduleRecord

	// Files, Index and Refs are as they last were over there. LogSize is how much of its log of HEAD has been repeated here.
	Files   string
	Index   index
	Refs    standin.Files
	LogSize int
	// Head is where this checkout was left.
	Head string

	// Taking is true while a parcel is being taken in, and Switch is set while its files are being written.
	Taking bool
	Switch *fileSwitch
	// Staging lists the trees that may have been written to the index since Index was noted.
	Staging []string
	// Kept waits for the last parcel.
	Kept []standin.Kept
	// Warned is true once the user knows that the far repository is broken.
	Warned bool
}

// submoduleRecord is a submodule that was sent. Its own record is in its own git directory.
type submoduleRecord struct {
	Path   rawPath
	GitDir rawPath
}

const recordFile = "parcel.json"

// folderOf is where a checkout keeps what belongs to its parcels.
func folderOf(gitDir string) string { return filepath.Join(gitDir, "deckent-executor") }

func readRecord(gitDir string) (*record, error) {
	r := &record{}
	err := readJSON(folderOf(gitDir), recordFile, r)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("this worktree has not been sent anywhere, so nothing can come back to it")
	}
	return r, err
}

func (r *record) write(checkout *gitops.Checkout) error {
	return writeJSON(folderOf(checkout.GitDir), recordFile, r)
}

// known lists the commits and trees that both sides have, with all that they reach.
func (r *record) known() []string {
	const mostCommits = 100 // any other is simply sent again
	return distinct(r.Sent, []string{r.Files, r.Index.Tree}, r.Commits[:min(len(r.Commits), mostCommits)])
}

// Have returns a few short words that tell [Pack] what it may leave out. They are fit to be a program's arguments.
// last is as in [ReceiveOptions].
func Have(checkout *gitops.Checkout, last bool) ([]string, error) {
	words, err := haveIn(checkout.GitDir)
	if last {
		words = slices.Insert(words, 0, lastWord)
	}
	return words, err
}

// lastWord comes before the words of any repository.
const lastWord = "last"

// haveIn gives, for each repository, the words that [parseHave] reads.
func haveIn(gitDir string) ([]string, error) {
	r, err := readRecord(gitDir)
	if err != nil {
		return nil, err
	}
	words := append([]string{fmt.Sprintf("%s:%d:%d", r.ID, r.Count, r.LogSize)}, r.known()...)
	for _, submodule := range r.Submodules {
		// If it has gone from here, its parcel will say so.
		more, _ := haveIn(string(submodule.GitDir))
		words = append(words, more...)
	}
	return words, nil
}

// have is what the receiver has of one repository.
type have struct {
	count, logSize int
	objects        []string
	isLast         bool
}

func readJSON(folder, name string, into any) error {
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func writeJSON(folder, name string, value any) error {
	data, err := json.Marshal(value)
	if err := errors.Join(err, os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	return gitdir.Replace(folder, name, data)
}

// parseHave picks the words about one repository from those of [Have].
func parseHave(words []string, id string) have {
	found := have{isLast: slices.Contains(words, lastWord)}
	ours := false
	for _, word := range words {
		if fields := strings.Split(word, ":"); len(fields) == 3 {
			ours = fields[0] == id
			if ours {
				found.count, _ = strconv.Atoi(fields[1])
				found.logSize, _ = strconv.Atoi(fields[2])
			}
		} else if ours {
			found.objects = append(found.objects, word)
		}
	}
	return found
}
