package state

import (
	"errors"
	"io/fs"
	"slices"
	"time"
)

// LandLock is held by whatever lands work, or takes a landing back.
const LandLock = "land"

const (
	landingsFile = "landings.json"
	branchesFile = "branches.json"
	// maxLandings is how many landings in a row can be taken back.
	maxLandings = 50
)

// Landing is one move of a branch, with what it takes to undo it.
type Landing struct {
	Branch string `json:"branch"`
	// Before is where the branch stood, or empty if the landing made it.
	Before string       `json:"before"`
	After  string       `json:"after"`
	Tasks  []LandedTask `json:"tasks"`
	// Doing is "prepare" while the checks run, and "land" or "undo" from before the
	// branch moves until all is in step with it.
	Doing string    `json:"doing,omitempty"`
	At    time.Time `json:"at"`
	// Made is the branch's record after a landing that is not on the target, and MadeBefore the one before it.
	Made       *MadeBranch `json:"made,omitempty"`
	MadeBefore *MadeBranch `json:"madeBefore,omitempty"`
}

// MadeBranch is the record of a branch that a landing has made, and to which later ones may add.
type MadeBranch struct {
	Name string `json:"name"`
	// First is where that landing ended. A branch of the same name that lacks this commit is someone else's.
	First  string `json:"first"`
	Target string `json:"target"`
	// On is as in [Published]. Base is the newest commit that the branch has of that one, or of the target.
	On   string `json:"on,omitempty"`
	Base string `json:"base"`
	// Tasks lists those whose work was put on it.
	Tasks []TaskID `json:"tasks"`
}

// LandedTask is a task's part in a landing. Its Commit is empty if the branch had all of the work already.
type LandedTask struct {
	LandedWork
	StateBefore State `json:"stateBefore"`
	// WasSandboxed is true if the landing let the task out of the sandbox.
	WasSandboxed bool `json:"wasSandboxed,omitempty"`
	// Published is set if the landing publishes the task. PublishedBefore is then what it replaces.
	Published       *Published `json:"published,omitempty"`
	PublishedBefore *Published `json:"publishedBefore,omitempty"`
}

// LandedWork is work, and the commit with which all of it had landed.
type LandedWork struct {
	Work
	Commit string `json:"commit"`
	// Own is the work less those of its changes that the branch had already, from
	// someone else. It is a commit, or empty if there were none.
	Own string `json:"own,omitempty"`
}

// Landings reads the landings that have not been taken back, oldest first.
func (s *Store) Landings() ([]Landing, error) {
	landings, err := readJSON[[]Landing](s, landingsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return *landings, nil
}

// WriteLandings replaces them. The caller holds LandLock.
func (s *Store) WriteLandings(landings []Landing) error {
	return s.writeJSON(landingsFile, OrEmpty(landings[max(len(landings)-maxLandings, 0):]), true)
}

// MadeBranches reads the records of the branches that landings have made. Some may have been deleted since.
func (s *Store) MadeBranches() ([]MadeBranch, error) {
	branches, err := readJSON[[]MadeBranch](s, branchesFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return *branches, nil
}

// SetMadeBranch replaces the record of the named branch, or removes it for nil. The caller holds LandLock.
func (s *Store) SetMadeBranch(name string, made *MadeBranch) error {
	branches, err := s.MadeBranches()
	if err != nil {
		return err
	}
	branches = slices.DeleteFunc(branches, func(branch MadeBranch) bool { return branch.Name == name })
	if made != nil {
		branches = append(branches, *made)
	}
	return s.writeJSON(branchesFile, OrEmpty(branches), true)
}

// Standing is all that an update replaces: a worktree's HEAD, index and files,
// and how its work is measured.
type Standing struct {
	Head       string   `json:"head"`
	IndexTree  string   `json:"indexTree"`
	Tree       string   `json:"tree"`
	Anchor     string   `json:"anchor"`
	Inherited  []Work   `json:"inherited,omitempty"`
	Taken      []string `json:"taken,omitempty"`
	Conflicted []string `json:"conflicted,omitempty"`
	Choices    []Choice `json:"choices,omitempty"`
	// Resolutions and Stacking are as in [Lineage].
	Resolutions []Resolution `json:"resolutions,omitempty"`
	Stacking    *Stacking    `json:"stacking,omitempty"`
	// ForLanding is true if the task went back to this standing only so that it could land.
	ForLanding bool `json:"forLanding,omitempty"`
	// Judged, if set, is the verdict that comes back with this standing.
	Judged *Judged `json:"judged,omitempty"`
	// Target is the branch on which the work is to land. Empty leaves it as it is.
	Target string `json:"target,omitempty"`
}

// Choice is a conflict that has no markers, and waits for someone to choose a
// side. Each version of the file is "MODE ID", or empty for no file.
type Choice struct {
	Path   string `json:"path"`
	Task   string `json:"task"`
	Target string `json:"target"`
	// Left is the version that the update left in the worktree, or "aside" if it
	// left both: a file that is in the way of a folder or a link is then FILE~ID.
	Left string `json:"left"`
}

// Update is a task's last update.
type Update struct {
	Before Standing `json:"before"`
	After  Standing `json:"after"`
	// First is the tree that the work had before this update, and before any that led straight to it.
	First string `json:"first,omitempty"`
	// IsUndo is true if it took the update before it back, so that to take it back in turn is to redo that one.
	IsUndo bool `json:"isUndo,omitempty"`
	// Underway is true from before the first change until after the last.
	Underway bool `json:"underway,omitempty"`
}
