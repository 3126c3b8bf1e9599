package cli

import (
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// habits maps what other tools call a job to the command that does it here.
var habits = map[string]string{
	"diff": "review", "show": "review", "merge": "land", "rebase": "update", "cd": "path",
	"rm": "clean", "delete": "clean", "cancel": "kill", "test": "verify", "create": "new",
}

func unknownCommand(typed, parent string, tree []command) error {
	var names, guesses []string
	for _, d := range visible(tree) {
		names = append(append(names, d.name), d.aliases...)
	}
	if habit := habits[typed]; habit != "" && parent == "" {
		guesses = append(guesses, habit)
	}
	for _, t := range topics(parent, tree) {
		if t.name == typed {
			guesses = append(guesses, t.path) // its parent was left out
		}
	}
	if len(guesses) == 0 {
		for _, name := range nearest(typed, names) {
			guesses = append(guesses, parent+name)
		}
	}
	err := usage("there is no command %q", parent+typed)
	if len(guesses) == 0 {
		return err
	}
	return err.WithHint("did you mean %s?", "'git deckent "+strings.Join(guesses, "', 'git deckent ")+"'")
}

// badFlag explains an error of the flag package, which has only its text to go by.
func badFlag(err error, flags []cli.Flag) error {
	typed, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return usage("%v", err)
	}
	var names []string
	for _, flag := range flags {
		names = append(names, flag.Names()[0])
	}
	refusal := usage("there is no flag %s", strings.Repeat("-", min(len(typed), 2))+typed)
	if guesses := nearest(typed, names); len(guesses) > 0 {
		return refusal.WithHint("did you mean %s?", "--"+strings.Join(guesses, ", --"))
	}
	return refusal
}

// nearest returns the names that are the fewest slips from what was typed, and
// none if that is too many for a typo.
func nearest(typed string, names []string) (best []string) {
	typed = strings.ToLower(typed)
	limit := min((len(typed)+1)/3, 3)
	for _, name := range names {
		slips := smetrics.WagnerFischer(typed, name, 1, 1, 1)
		if slips > 1 && (strings.HasPrefix(name, typed) || swapped(typed, name)) {
			slips = 1
		}
		if slips < limit {
			best = nil
			limit = slips
		}
		if slips == limit {
			best = append(best, name)
		}
	}
	return best
}

// swapped reports whether exchanging two neighbouring letters of a gives b.
func swapped(a, b string) bool {
	for i := 1; i < len(a); i++ {
		if a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return true
		}
	}
	return false
}
