package ops

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/git-deckent/git-deckent/internal/errcode"
	"github.com/git-deckent/git-deckent/runner/brain"
	"github.com/git-deckent/git-deckent/runner/project"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// GetSettings returns the settings that apply, and where each came from.
func GetSettings(ctx context.Context, c *Caller) (*config.Resolved, error) {
	r, err := c.open(ctx, readers)
	if err != nil {
		return nil, err
	}
	settings, err := r.Settings()
	if err != nil {
		return nil, err
	}
	c.maskSettings(settings)
	resolved := settings.Resolved(r.Home)
	allowed, err := r.Allowed()
	if c.role == Terminal { // only a terminal can change these, and a command may hold a secret
		resolved.Settings = append(resolved.Settings, allowed)
		return &resolved, err
	}
	return &resolved, nil
}

// GetSetting returns the value that applies for a dotted key.
func GetSetting(ctx context.Context, c *Caller, key string) (config.Setting, error) {
	resolved, err := GetSettings(ctx, c)
	if err != nil {
		return config.Setting{}, err
	}
	for _, setting := range resolved.Settings {
		if setting.Key == key {
			return setting, nil
		}
	}
	return config.Setting{}, state.Refuse("there is no setting %s", key).Because(errcode.NotFound).WithHint("see them all with 'git deckent config'")
}

// SetSetting writes any one setting, and returns the value that now applies.
func SetSetting(ctx context.Context, c *Caller, key, value string) (config.Setting, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return config.Setting{}, err
	}
	return r.SetSetting(key, value)
}

// SetHarmless writes settings that run nothing and open no guard: all of them, or none.
func SetHarmless(ctx context.Context, c *Caller, values map[string]json.RawMessage) (*config.Resolved, error) {
	r, err := c.open(ctx, starters)
	if err != nil {
		return nil, err
	}
	_, err = r.SetHarmless(values)
	if errors.As(err, new(*config.ValidationError)) {
		return nil, refusalIsInvalid(err)
	} else if err != nil {
		return nil, err
	}
	c.warnOfOutdatedPlan(ctx)
	return GetSettings(ctx, c)
}

// warnOfOutdatedPlan says so if the plan that waits would not run as it is, which a new setting may have caused.
func (c *Caller) warnOfOutdatedPlan(ctx context.Context) {
	b := brain.New(c.runner())
	latest, err := b.Latest()
	if err != nil || latest == nil || latest.Status != state.SprintPlanning {
		return // the setting is saved all the same
	}
	if plan, err := b.View(ctx, latest); err == nil && plan.Outdated {
		c.runner().Notice(state.Say("%s must be planned again: %v", plan.ID, plan.WhyOutdated))
	}
}

// IsConfigured reports whether the project has settings of its own.
func IsConfigured(ctx context.Context, c *Caller) (bool, error) {
	r, err := c.open(ctx, readers)
	return err == nil && project.Configured(r), err
}

// Trust lists the project's commands, and accepts them if asked to.
func Trust(ctx context.Context, c *Caller, accept bool) (*config.Trust, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil {
		return nil, err
	}
	return r.Trust(accept)
}

// RequireTrust fails unless the user has accepted the project's commands, or does so now.
func RequireTrust(ctx context.Context, c *Caller) error {
	r, err := c.open(ctx, readers)
	if err == nil {
		_, err = r.TrustedSettings(r.Home)
	}
	return err
}

// Token is the server's secret, which approvals always need.
type Token struct {
	Secret string
	// Always makes every change need it.
	Always bool
}

// ChooseToken returns the configured token, or else makes one up. A project
// chooses it only once trusted: whoever wrote a cloned file knows what is in it.
func ChooseToken(ctx context.Context, c *Caller) (Token, error) {
	r, err := c.open(ctx, onlyTerminal)
	if err != nil && !errors.Is(err, ErrNotRepository) {
		return Token{}, err
	}
	own, err := config.Load("")
	chosen := Token{Secret: rand.Text()}
	if own != nil && own.APIToken != "" {
		chosen = Token{Secret: own.APIToken, Always: true}
	}
	if r == nil {
		return chosen, err
	}
	settings, err := r.Settings() // the user's files may lean on the project's, so this error is the one that counts
	if err != nil || settings.APIToken == "" || settings.APIToken == chosen.Secret {
		return chosen, err
	}
	if trust, err := r.Trust(false); err == nil && trust.Accepted {
		return Token{Secret: settings.APIToken, Always: true}, nil
	}
	r.Notice(state.Say("this project's api_token is not used until you accept it with 'git deckent trust'"))
	return Token{Secret: chosen.Secret, Always: true}, nil
}
