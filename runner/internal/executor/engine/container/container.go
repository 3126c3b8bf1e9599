// Package container runs containers with docker or podman.
package container

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// New returns the engine at the address. An empty program means docker if it is installed, and otherwise podman.
func New(_ context.Context, _ engine.Address) (engine.Engine, error) {
	return nil, errors.ErrUnsupported
}
