// Package kubernetes runs containers as Jobs, through kubectl.
package kubernetes

import (
	"context"
	"errors"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// New returns the engine at the address. What the address leaves empty is what kubectl would choose now.
func New(context.Context, engine.Address) (engine.Engine, error) {
	return nil, errors.ErrUnsupported
}
