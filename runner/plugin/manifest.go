package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state/bounded"
)

const (
	manifestName    = "manifest.json"
	maxManifestSize = bounded.MiB
)

// ReadManifest reads and checks the manifest of the plugin in dir.
func ReadManifest(dir string) (m Manifest, err error) {
	data, err := bounded.ReadText(os.DirFS(dir), manifestName, maxManifestSize)
	if errors.Is(err, fs.ErrNotExist) {
		return m, errors.New("it has no " + manifestName)
	} else if err != nil {
		return m, err
	}
	if err = json.Unmarshal(data, &m); err == nil {
		err = m.validate(dir)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		err = fmt.Errorf("%s has an unexpected %s", wrong.Field, wrong.Value)
	} else if ok {
		err = errors.New("it must hold a JSON object")
	}
	if err != nil {
		return m, fmt.Errorf("%s is not valid: %w", manifestName, err)
	}
	return m, nil
}

// validate checks the manifest, and gives its hooks their proper spelling.
func (m *Manifest) validate(dir string) error {
	if plain, _ := regexp.MatchString(`^[\pL\pN]([\pL\pN._-]{0,62}[\pL\pN])?$`, m.Name); !plain || !filepath.IsLocal(m.Name) {
		return fmt.Errorf("the name is %q, and must be 1 to 64 letters and digits, with only . _ or - between them", m.Name)
	}
	if m.Entrypoint != "" {
		if _, err := os.Stat(filepath.Join(dir, m.Entrypoint)); err != nil || !filepath.IsLocal(m.Entrypoint) {
			return fmt.Errorf("the entrypoint %q is not a file of the plugin", m.Entrypoint)
		}
	}
	known := Hooks()
	hooks := map[Hook]string{}
	for _, written := range slices.Sorted(maps.Keys(m.Hooks)) {
		i := slices.IndexFunc(known, func(hook Hook) bool { return strings.EqualFold(string(hook), string(written)) })
		switch {
		case i < 0:
			return fmt.Errorf("there is no hook %q, only %v", written, known)
		case strings.TrimSpace(m.Hooks[written]) == "":
			return fmt.Errorf("the hook %s has no command", written)
		case hooks[known[i]] != "":
			return fmt.Errorf("the hook %s is given twice", known[i])
		}
		hooks[known[i]] = m.Hooks[written]
	}
	m.Hooks = hooks
	return nil
}
