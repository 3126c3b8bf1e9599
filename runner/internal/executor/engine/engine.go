// Package engine is the one interface to whatever runs containers. Each
// subpackage drives one kind of program, as gitops drives git.
package engine

import (
	"context"
	"time"
)

// Root is the folder in a container that holds all that we put there. Any user can write it.
const Root = "/tmp/deckent"

// SecretPrefix starts the name of each variable that a Kubernetes Secret gives a container.
// The worker gets the variable without it.
const SecretPrefix = "DECKENT_SECRET_"

// MaskPrefix starts the name of a second copy of each variable that a template takes from a Secret.
// No program gets the copy. It only tells which values to mask.
const MaskPrefix = "DECKENT_MASK_"

// The labels that mark our containers in every engine.
const (
	RepositoryLabel = "git-deckent/repository"
	TaskLabel       = "git-deckent/task"
	RoleLabel       = "git-deckent/role"
)

// Engine runs containers. Its errors about an image, a quota, a login or a
// missing program are a [*Problem].
type Engine interface {
	// Create makes a container that does nothing but stay alive, and returns once it runs.
	// While it is pending, waiting is told why. After an error, Delete must still be called.
	Create(ctx context.Context, spec Spec, waiting func(why string)) (Container, error)
	// Find returns the container of that name, which has ended if there is none.
	// An error means that the engine could not tell.
	Find(ctx context.Context, name string) (Container, error)
	// Exec returns the command that runs argv in the container, with its streams connected.
	Exec(container Container, argv []string, terminal bool) []string
	// Delete removes the container of that name at once, if it is there and has our labels.
	Delete(ctx context.Context, name string) error
	// List returns the names of the containers that were made for this engine's repository.
	List(ctx context.Context) ([]string, error)
	// Address says where the containers are. An engine that is made with it finds
	// them again, even if the user has switched to another context since.
	Address() Address
}

// Address is where an engine's containers are. It holds no secret.
type Address struct {
	// Program is "kubectl", "docker" or "podman".
	Program string `json:"program"`
	// Context is kubectl's or docker's context, or podman's connection.
	Context   string `json:"context,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// Variables are the entries of the environment that chose the server, such as KUBECONFIG or DOCKER_HOST.
	Variables []string `json:"variables,omitempty"`
	// Repository is the value of the label that marks this repository's containers.
	Repository string `json:"repository"`
}

// Spec is a container to make.
type Spec struct {
	// Name is valid for a Job and for a container, and no other has it.
	Name string
	// Task and Role become labels. Role is "worker", "check" or "doctor".
	Task, Role  string
	Image       string
	CPU, Memory string
	// Keep is how long after its start the container ends by itself.
	Keep time.Duration
	// Secrets names Kubernetes Secrets, and Template is the text of a pod's template.
	Secrets  []string
	Template []byte
	// Options are added to the run command of docker or podman.
	Options []string
}

// Container is a container as the engine sees it now.
type Container struct {
	// Name is the spec's, and ID what the engine needs to enter it, such as a pod's name.
	Name, ID string
	// Image is the spec's, and ImageID what the engine resolved it to.
	Image, ImageID string
	// Ended is empty unless the container is gone for good. It then says why, as in "its pod was evicted".
	Ended string
}

// Cause is a kind of [Problem].
type Cause string

// The causes.
const (
	NoProgram   Cause = "program"     // kubectl, docker or podman is missing, or the image lacks a program
	NoImage     Cause = "image"       // it cannot be found or pulled
	NoQuota     Cause = "quota"       // a quota is full
	NoLogin     Cause = "login"       // the login or a permission was refused
	Unreachable Cause = "unreachable" // the server does not answer
	Rejected    Cause = "rejected"    // the server refuses what the settings ask for
	TakenAway   Cause = "taken away"  // it was evicted or deleted before it ran, so another may well run
)

// Problem is a reason why no container can be had. It says nothing about any task.
type Problem struct {
	Cause Cause
	// Message says what happened, and Hint what to do or type.
	Message, Hint string
}

func (p *Problem) Error() string { return p.Message }
