package cli

import (
	"os"
	"path/filepath"

	"github.com/git-deckent/git-deckent/internal/lang"
	"github.com/git-deckent/git-deckent/state/config"
)

// language is the one that messages are printed in. With --json a program is
// reading, so it is English.
func (s *session) language() string {
	if s.languages == nil || s.on("json") {
		return "en"
	}
	if s.flags != nil && s.flags.String("language") != "" {
		return s.flags.String("language") // init is about to set it
	}
	home := ""
	if s.runner != nil {
		home = s.runner.Home
	}
	if language, known := s.languages.Load(home); known {
		return language.(string)
	}
	dir := home
	if s.runner == nil {
		dir = nearestTop()
	}
	language := config.Language(dir)
	s.languages.Store(home, language)
	return language
}

func (s *session) catalogue() *lang.Catalogue { return lang.For(s.language()) }

// nearestTop finds the working tree around the current folder without starting
// git, which help has no other need of.
func nearestTop() string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}
