// Package errcode names the kinds of error that a program can tell apart. Code
// tests for one with errors.Is, and never by a message's text.
package errcode

// Code is an error that stands for its whole kind. Give it to a refusal with Because.
type Code string

// The codes are released: they appear in JSON.
const (
	// Usage is a command line that cannot be understood.
	Usage Code = "usage"
	// Invalid is a request that is wrong in itself, whatever state things are in.
	Invalid Code = "invalid"
	// NeedsToken is a request that would be allowed with the server's token.
	NeedsToken Code = "needs_token"
	// Forbidden is a request that this caller may never make.
	Forbidden Code = "forbidden"
	// NotFound is a task, sprint, request or file that does not exist.
	NotFound Code = "not_found"
	// Busy is a task or sprint that another process is working on.
	Busy Code = "busy"
	// Refused is a request that does not fit the present state.
	Refused Code = "refused"
	// Untrusted is a project whose commands the user has yet to accept.
	Untrusted Code = "untrusted"
	// NeedsDiscard is a clean that would go ahead if uncommitted work could be set aside.
	NeedsDiscard Code = "needs_discard"
	// PlanningFailed is a sprint that could not be planned, for whatever reason.
	PlanningFailed Code = "planning_failed"
	// Damaged is a record in the store that cannot be read.
	Damaged Code = "damaged"
	// Internal is any other failure.
	Internal Code = "internal"
)

func (c Code) Error() string { return string(c) }
