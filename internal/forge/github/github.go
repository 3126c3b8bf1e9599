// Package github talks to GitHub, or GitHub Enterprise.
package github

import (
	"errors"
	"net/http"

	"github.com/git-deckent/git-deckent/internal/forge"
)

// New makes a client, and sends nothing. The HTTP client adds the login, and deals with rate limits and caching.
func New(*http.Client, forge.Place) (forge.Forge, error) { return nil, errors.ErrUnsupported }
