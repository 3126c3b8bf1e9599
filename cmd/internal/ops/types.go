package ops

import (
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/review"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/brain/analyzer"
	"github.com/git-deckent/git-deckent/runner/brain/memory"
	"github.com/git-deckent/git-deckent/runner/project"
)

// These are the types of the layers below that operations take or return as they
// are. A front end names them from here, and so needs none of those layers.
type (
	// RunOptions says how one run is to go.
	RunOptions = runner.RunOptions
	// LogOptions says which of a task's events to read.
	LogOptions = runner.LogOptions
	// ReviewOptions says from where a review measures.
	ReviewOptions = runner.ReviewOptions
	// Report is a task's files and commits.
	Report = review.Report
	// ReviewedFile is one file of a Report.
	ReviewedFile = review.File
	// FileChange is how one file changed.
	FileChange = gitops.FileChange
	// Conflict is a collision that landing would run into.
	Conflict = review.Conflict
	// LandOptions says how tasks are to land.
	LandOptions = runner.LandOptions
	// Landing is what a landing did, or would do.
	Landing = runner.Landing
	// UpdateOptions says how a task is to be updated.
	UpdateOptions = runner.UpdateOptions
	// CleanOptions says how far a clean goes.
	CleanOptions = runner.CleanOptions
	// Cleanup is what a clean did, or would do.
	Cleanup = runner.Cleanup
	// AgentInfo is an agent program.
	AgentInfo = runner.AgentInfo
	// PersonaInfo is a role for the prompt.
	PersonaInfo = runner.PersonaInfo
	// SkillInfo is a skill, with a scan of its files.
	SkillInfo = runner.SkillInfo
	// PlanOptions says what to plan, and how.
	PlanOptions = brain.PlanOptions
	// WrittenDirectives is what planning will make of new directives.
	WrittenDirectives = brain.WrittenDirectives
	// TidyOptions says what to remove after a sprint.
	TidyOptions = brain.CleanupOptions
	// Tidied is what was removed after a sprint.
	Tidied = brain.Cleanup
	// SprintLog is the record of a finished sprint in the project's memory.
	SprintLog = memory.SprintLog
	// Debt is a shortcoming that a task was let through with.
	Debt = memory.Debt
	// Doc is a document in which some sections are rewritten after each sprint.
	Doc = memory.Doc
	// Analysis is a project's stack and size.
	Analysis = analyzer.Analysis
	// DoctorResult is the outcome of the health checks.
	DoctorResult = project.DoctorResult
	// InitOptions says how to set a project up.
	InitOptions = project.InitOptions
	// InitResult is what setting up did.
	InitResult = project.InitResult
	// WrittenFile is what setting up did to one file.
	WrittenFile = project.File
	// ProjectEntry is a repository on the user's list.
	ProjectEntry = project.Entry
)

// MaxPrompt is the size in bytes of the longest prompt or reply.
const MaxPrompt = runner.MaxPrompt

// ErrNotRepository reports that the caller's folder is in no repository.
var ErrNotRepository = gitops.ErrNotRepository

// ErrNotRunning reports that there was nothing to stop.
var ErrNotRunning = runner.ErrNotRunning
