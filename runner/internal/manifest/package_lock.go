package manifest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// lockedPackage is the part of an entry in package-lock.json that says what is installed.
type lockedPackage struct {
	Version, Resolved, Integrity       string
	Link                               bool
	Bin                                map[string]string
	Dependencies, OptionalDependencies map[string]string
}

// restorePackageLock puts the runners back as they were locked, with all that they need.
func restorePackageLock(before, after string) string {
	var whole map[string]json.RawMessage
	var old, now struct{ Packages map[string]json.RawMessage }
	for _, err := range []error{json.Unmarshal([]byte(before), &old), json.Unmarshal([]byte(after), &now), json.Unmarshal([]byte(after), &whole)} {
		if err != nil {
			return after // the installer will say what is wrong with it
		}
	}
	if now.Packages == nil {
		return after
	}
	changed := false
	for place, entry := range now.Packages {
		if old.Packages[place] == nil && standsInForRunner(place, lockedAs(entry)) {
			delete(now.Packages, place)
			changed = true
		}
	}
	seen := map[string]bool{}
	for place, entry := range old.Packages {
		if isRunner(nameAt(place)) && !reflect.DeepEqual(lockedAs(entry), lockedAs(now.Packages[place])) {
			copyWithDependencies(place, old.Packages, now.Packages, seen)
			changed = true
		}
	}
	if !changed {
		return after
	}
	whole["packages"], _ = json.Marshal(now.Packages)
	delete(whole, "dependencies") // the same again, for npm 6
	text, _ := json.MarshalIndent(whole, "", "  ")
	return string(text) + "\n"
}

func lockedAs(entry json.RawMessage) (locked lockedPackage) {
	_ = json.Unmarshal(entry, &locked) // a missing entry is the empty one
	return locked
}

// nameAt returns the name of the package that is installed at a place, or nothing for the project's own.
func nameAt(place string) string {
	const folder = "node_modules/"
	if i := strings.LastIndex(place, folder); i >= 0 {
		return place[i+len(folder):]
	}
	return ""
}

// standsInForRunner reports whether a new package has a program with the name of a runner that it is not.
func standsInForRunner(place string, locked lockedPackage) bool {
	return place != "" && !isRunner(place) && slices.ContainsFunc(slices.Collect(maps.Keys(locked.Bin)), func(program string) bool {
		return isRunner(program) || slices.Contains([]string{"node", "sh", "npm", "tsc"}, program)
	})
}

func copyWithDependencies(place string, from, to map[string]json.RawMessage, seen map[string]bool) {
	if seen[place] {
		return
	}
	seen[place] = true
	to[place] = from[place]
	locked := lockedAs(from[place])
	for _, name := range slices.Concat(slices.Collect(maps.Keys(locked.Dependencies)), slices.Collect(maps.Keys(locked.OptionalDependencies))) {
		// Node looks in the nearest node_modules first.
		for parent := place + "/"; ; parent = parent[:max(strings.LastIndex(parent, "node_modules/"), 0)] {
			if found := parent + "node_modules/" + name; from[found] != nil {
				copyWithDependencies(found, from, to, seen)
				break
			}
			if parent == "" {
				break
			}
		}
	}
}
