package state

import "time"

// Task is the record of one piece of work.
type Task struct {
	ID TaskID `json:"id"`
	Brief
	SprintID string `json:"sprintId,omitempty"`
	// Rivalry is shared by tasks that try the same brief. It is the first one's id.
	Rivalry TaskID `json:"rivalry,omitempty"`
	// RetryOf is the task whose brief this one tries again.
	RetryOf TaskID `json:"retryOf,omitempty"`

	State          State       `json:"state"`
	Status         Status      `json:"status"`
	Activity       AgentStatus `json:"activity,omitempty"` // from the last heartbeat
	AssignedWorker string      `json:"assignedWorker,omitempty"`
	// BlockedBy lists the dependencies that keep a TODO task from starting.
	BlockedBy []TaskID `json:"blockedBy,omitempty"`
	// Problem says why the task is blocked, has failed or was not cleaned.
	Problem string `json:"problem,omitempty"`

	// Final marks a task that did not pass, and that its sprint will not run again.
	Final bool `json:"final,omitempty"`

	Verdict Verdict `json:"verdict"`
	// Verified is true if checks ran for the verdict.
	Verified bool      `json:"verified"`
	Evidence *Evidence `json:"evidence,omitempty"`

	// Summary has the agent's final messages, and Notes those of its result files. Both are the worker's
	// word. Like Assumptions, they are gathered from the runs that were not undone.
	Summary     string   `json:"summary,omitempty"`
	Notes       string   `json:"notes,omitempty"`
	Assumptions []string `json:"assumptions,omitempty"`

	// Repository is where the common git directory was when the paths below were written.
	Repository string `json:"repository,omitempty"`
	// Home is the user's working tree in which the task was made. Its
	// configuration applies, never the worktree's.
	Home string `json:"home"`
	// Here marks a task that works in Home itself. It has no Path or Branch.
	Here bool `json:"here,omitempty"`
	// Root is the folder under which Path was made.
	Root   string `json:"root,omitempty"`
	Path   string `json:"path"`
	Branch string `json:"branch"`
	// Baseline is the commit on which the task started. It never changes.
	Baseline string `json:"baseline"`
	// Onto is the commit from which a task that has no baseline yet is to
	// start, under its dependencies' work. Empty means the target.
	Onto string `json:"onto,omitempty"`
	// Target is the branch on which the work is to land.
	Target string `json:"target"`
	// Port is the first of ten that are the task's own.
	Port int `json:"port,omitempty"`
	// Prepared is true once the set-up commands have passed.
	Prepared bool `json:"prepared,omitempty"`
	// Sandboxed is true if the task has code that was written unattended, and has not landed since.
	Sandboxed bool `json:"sandboxed,omitempty"`

	// Published is set once the work has been put on a branch of its own, and PullRequest once that has been pushed.
	Published   *Published   `json:"published,omitempty"`
	PullRequest *PullRequest `json:"pullRequest,omitempty"`

	Lineage Lineage `json:"lineage,omitzero"`
	Runs    []Run   `json:"runs,omitempty"`
	// Requests is the audit trail of what the task's runs asked of a human.
	Requests []Request `json:"requests,omitempty"`
	Recovery *Recovery `json:"recovery,omitempty"`
	// Comments are the reviewer's, and LastComment is the highest id given to one.
	Comments    []Comment `json:"comments,omitempty"`
	LastComment int       `json:"lastComment,omitempty"`
	// Opinions lists each time that an agent was asked to review the work.
	Opinions []Opinion `json:"opinions,omitempty"`
	// Dismissed keeps the findings that the user has removed, so that they are not raised again.
	Dismissed []Comment `json:"dismissed,omitempty"`

	CreatedAt time.Time `json:"createdAt"`
	UpdatedAt time.Time `json:"updatedAt"`
}

// Brief is what a task is asked to do, and by whom.
type Brief struct {
	Title        string   `json:"title"`
	Description  string   `json:"description"`
	Model        string   `json:"model"`
	Effort       string   `json:"effort"` // low, normal or high
	Priority     Priority `json:"priority"`
	Reason       string   `json:"reason"` // why the task exists
	Scope        Scope    `json:"scope"`
	Dependencies []TaskID `json:"dependencies"`
	GoNoGo       GoNoGo   `json:"goNogo"`

	// Agent names the agent program, unless Command is the worker.
	Agent   string   `json:"agent,omitempty"`
	Command []string `json:"command,omitempty"`
	// Executor names where the worker and the checks run. Empty means this machine.
	Executor string `json:"executor,omitempty"`
	// Checks names the checks that apply. Empty means all.
	Checks []string `json:"checks,omitempty"`

	// Folder is where in the repository the user was when they gave the task. Empty means its top.
	Folder string `json:"folder,omitempty"`

	// Issue is set if the description is the text of an issue.
	Issue *Issue `json:"issue,omitempty"`
	// Addition is what the user added to that text, in their own words.
	Addition string `json:"addition,omitempty"`

	// Number is what the directives or the planner call the task.
	Number int `json:"number,omitempty"`
	// Persona is a role for the prompt: a name, "none", or empty for the best fit.
	Persona string `json:"persona,omitempty"`
	// Skills are added to the prompt besides those that its words trigger,
	// unless they are among ExcludedSkills.
	Skills         []string `json:"skills,omitempty"`
	ExcludedSkills []string `json:"excludedSkills,omitempty"`
	// Lessons is what earlier sprints learned that bears on this task.
	Lessons string `json:"lessons,omitempty"`

	// StackedOn lists earlier tasks that declare one of the same files. Unlike
	// with a dependency, the task goes ahead without one that fails.
	StackedOn []TaskID `json:"stackedOn,omitempty"`
	// DebtID is the debt that the task is to pay.
	DebtID string `json:"debtId,omitempty"`
	// IsPriorityFix marks a task that pays debt, and the view of a fix run.
	IsPriorityFix bool   `json:"isPriorityFix,omitempty"`
	FixForTaskID  TaskID `json:"fixForTaskId,omitempty"`
}

// Priority says which task or debt goes first.
type Priority string

// The priorities, highest first.
const (
	PriorityCritical Priority = "CRITICAL"
	PriorityHigh     Priority = "HIGH"
	PriorityNormal   Priority = "NORMAL"
	PriorityLow      Priority = "LOW"
)

// Scope is what a task may touch. With no folder and no file to write, that is
// the whole repository.
type Scope struct {
	Directories []string `json:"directories"`
	FilesRead   []string `json:"filesRead"`
	FilesWrite  []string `json:"filesWrite"`
}

// GoNoGo holds acceptance criteria, as prose for the worker.
type GoNoGo struct {
	GoCriteria         string `json:"goCriteria"`
	NoGoCriteria       string `json:"noGoCriteria"`
	TechDebtAcceptable string `json:"techDebtAcceptable"`
}

// Lineage is what it takes to tell a task's work from everyone else's.
type Lineage struct {
	// Anchor is the commit from which the base is worked out: the baseline,
	// until an update replays the work elsewhere.
	Anchor string `json:"anchor,omitempty"`
	// Base is the commit from which the work was last measured.
	Base string `json:"base,omitempty"`
	// Own lists the commits that the task made.
	Own []string `json:"own,omitempty"`
	// Taken lists others' commits that the task has taken in. They stay
	// others' even if the target drops them later.
	Taken []string `json:"taken,omitempty"`
	// Inherited is the unlanded work that the anchor contains.
	Inherited []Work `json:"inherited,omitempty"`
	// Saved is the last snapshot that was kept under a ref.
	Saved Work `json:"saved,omitzero"`
	// Seen is the work as it was when the user last reviewed it.
	Seen Work `json:"seen,omitzero"`
	// SeenMessage is a digest of the commit message that this review showed.
	SeenMessage string `json:"seenMessage,omitempty"`
	// SeenWords has a digest of each commit's message and each part of the worker's account that a review has shown.
	SeenWords []string `json:"seenWords,omitempty"`
	// Landed lists what the land command has landed of the task, oldest first.
	Landed []LandedWork `json:"landed,omitempty"`
	// Conflicted lists the files in which the last Update left a conflict, and
	// Choices those of them that could take no markers.
	Conflicted []string `json:"conflicted,omitempty"`
	Choices    []Choice `json:"choices,omitempty"`
	// ChosenAt is when a side was last chosen for one of those.
	ChosenAt time.Time `json:"chosenAt,omitzero"`
	Update   *Update   `json:"update,omitempty"`
	// Resolutions lists each time that the work was fitted to others', oldest first.
	Resolutions []Resolution `json:"resolutions,omitempty"`
	// Stacking is nil unless the task was put on other tasks only so that they could land together.
	Stacking *Stacking `json:"stacking,omitempty"`
	// Excludes is the repository's info/exclude when the task was made.
	Excludes []string `json:"excludes,omitempty"`
}

// Work is the step from a base to a snapshot.
type Work struct {
	// Task is whose work it is, or empty for the user's uncommitted edits.
	Task     TaskID `json:"task,omitempty"`
	Base     string `json:"base"`
	Snapshot string `json:"snapshot"`
	Tree     string `json:"tree"` // the snapshot's
	Head     string `json:"head"` // the snapshot itself, or its parent
}

// Recovery is what a clean saved, and how far it got.
type Recovery struct {
	// Doing is "clean" or "restore" from before the first change until after
	// the last, so that an interruption is noticed.
	Doing       string    `json:"doing,omitempty"`
	StateBefore State     `json:"stateBefore"`
	CleanedAt   time.Time `json:"cleanedAt"`

	// Branch is what was checked out, or empty for a detached HEAD. BranchTip
	// is where the task's own branch stood.
	Branch    string `json:"branch,omitempty"`
	BranchTip string `json:"branchTip,omitempty"`
	IndexTree string `json:"indexTree,omitempty"`
	// GitDirName is the name that git knew the worktree by.
	GitDirName string `json:"gitDirName,omitempty"`
	// Trash is the folder with the files that git does not hold.
	Trash string `json:"trash,omitempty"`
	// Bulky lists the ignored folders in Trash that are kept only for a week.
	Bulky []string `json:"bulky,omitempty"`
	// Dropped lists what has since been deleted from Trash; "." is all of it.
	Dropped    []string `json:"dropped,omitempty"`
	TrashBytes int64    `json:"trashBytes"`
}

// Dir returns the folder in which the task's worker runs, if it has one.
func (t *Task) Dir() string {
	if t.Here {
		return t.Home
	}
	return t.Path
}

// Usage adds up what the task's runs and reviewers consumed.
func (t *Task) Usage() (total Usage) {
	for _, run := range t.Runs {
		total = total.Plus(run.Usage)
	}
	for _, opinion := range t.Opinions {
		total = total.Plus(opinion.Usage)
	}
	return total
}

// LastRun returns the newest run, or nil.
func (t *Task) LastRun() *Run {
	if len(t.Runs) == 0 {
		return nil
	}
	return &t.Runs[len(t.Runs)-1]
}

// Passed reports whether other work may be built on the task's.
func (t *Task) Passed() bool {
	return t.Status == StatusDone && t.Lineage.Saved.Snapshot != ""
}

// Reasons says why the task is no better off than it is.
func (t *Task) Reasons() []string {
	switch {
	case t.Evidence != nil && (len(t.Evidence.Reasons) > 0 || t.Problem == ""):
		return t.Evidence.Reasons
	case t.Problem != "":
		return []string{t.Problem}
	}
	return nil
}

// PassedWork returns the work of a task that has passed: as it was judged, or
// else as it was when the user marked it done.
func (t *Task) PassedWork() Work {
	if t.Verdict.Passed() {
		return t.Evidence.Work
	}
	return t.Lineage.Saved
}

// OrEmpty returns list, or an empty one for nil, which JSON would show as null.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Normalize fills in what is derived or defaulted. The store does so whenever
// it writes a task.
func (t *Task) Normalize() {
	t.Status = t.deriveStatus()
	t.gatherAccounts()
	if t.Effort == "" {
		t.Effort = "normal"
	}
	if t.Priority == "" {
		t.Priority = PriorityNormal
	}
	t.Dependencies = OrEmpty(t.Dependencies)
	t.Scope = Scope{OrEmpty(t.Scope.Directories), OrEmpty(t.Scope.FilesRead), OrEmpty(t.Scope.FilesWrite)}
}

// CheckHomeFree refuses a task that works in its home while another of the
// tasks is doing so.
func (t *Task) CheckHomeFree(tasks []*Task) error {
	for _, other := range tasks {
		if t.Here && other.Here && other.ID != t.ID && other.Home == t.Home && other.State.Active() {
			return Refuse("task %s is already running in %s", other.ID, t.Home).Because(ErrBusy).
				WithHint("wait for it with 'git deckent wait %s', or leave out --here", other.ID)
		}
	}
	return nil
}
