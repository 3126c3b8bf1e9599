package runner

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

// SetHarmless writes settings for a caller who is not the local user, and
// returns the configuration that now applies. Each key must be [config.Harmless],
// or an object of such keys; null removes one. If any is refused, none is written.
func (r *Runner) SetHarmless(values map[string]json.RawMessage) (*config.Config, error) {
	if err := r.OutsideRun("config set"); err != nil {
		return nil, err
	}
	if _, err := r.HomeCheckout(); err != nil {
		return nil, err
	}
	typed := map[string]string{}
	flatten(typed, "", values)
	for _, key := range slices.Sorted(maps.Keys(typed)) {
		if !config.Harmless(key) {
			return nil, state.Refuse("%q is not one of the settings that can be changed from here", key).Because(config.ErrNotHarmless).
				WithHint("if it is a setting, change it in your own terminal with 'git deckent config set'")
		}
	}
	if len(typed) > 0 {
		if err := config.SetAll(r.Home, typed); err != nil {
			return nil, err
		}
	}
	return r.Settings()
}

// flatten gives each value a dotted key, and the text that would be typed for it.
func flatten(typed map[string]string, prefix string, values map[string]json.RawMessage) {
	for name, value := range values {
		var inner map[string]json.RawMessage
		err := json.Unmarshal(value, &inner)
		if err == nil && inner != nil {
			flatten(typed, prefix+name+".", inner)
			continue
		}
		text := string(bytes.TrimSpace(value))
		_ = json.Unmarshal(value, &text) // only a string is changed by this
		typed[prefix+name] = text
	}
}
