package parcel

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/git/standin"
	"github.com/git-deckent/git-deckent/internal/gitcmd"
)

// settings is as much of the user's configuration as makes commits and snapshots come out
// the same over there. The rest names programs, paths and logins of this machine.
type settings struct {
	Config              []standin.Setting
	Exclude, Attributes []byte
}

func readSettings(ctx context.Context, repo *gitops.Repo) (settings, error) {
	config, err := repo.Config(ctx)
	if err != nil {
		return settings{}, err
	}
	found := settings{Config: []standin.Setting{
		{Key: "user.name", Value: cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), config["author.name"], config["user.name"], "git-deckent")},
		{Key: "user.email", Value: cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), config["author.email"], config["user.email"], os.Getenv("EMAIL"), "git-deckent@localhost")},
	}}
	// Line ends are stored as they would be here, but programs over there expect LF.
	if slices.Contains([]string{"true", "yes", "on", "1", "input"}, strings.ToLower(config["core.autocrlf"])) {
		found.Config = append(found.Config, standin.Setting{Key: "core.autocrlf", Value: "input"})
	}
	found.Exclude = joinRules(userFile(config["core.excludesfile"], "ignore"), filepath.Join(repo.CommonDir, "info", "exclude"))
	found.Attributes = joinRules(filepath.Join(repo.CommonDir, "info", "attributes"))
	return found, nil
}

// userFile returns the path in a setting, or else where git looks for the user's file of that name.
func userFile(setting, name string) string {
	home, _ := os.UserHomeDir()
	if below, inHome := strings.CutPrefix(setting, "~/"); inHome {
		return filepath.Join(home, below)
	}
	return cmp.Or(setting, filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", name))
}

// joinRules joins files in which a later line wins. As for git, one that cannot be read is empty.
func joinRules(files ...string) []byte {
	var rules []byte
	for _, file := range files {
		if data, err := os.ReadFile(file); err == nil {
			rules = append(append(rules, data...), '\n')
		}
	}
	return rules
}

// fixed holds whatever the image's own configuration says.
var fixed = []standin.Setting{
	{Key: "core.autocrlf", Value: "false"},
	// The log of HEAD is how the worker's own commits are known.
	{Key: "core.logallrefupdates", Value: "true"},
	{Key: "commit.gpgsign", Value: "false"},
	{Key: "tag.gpgsign", Value: "false"},
	{Key: "gc.auto", Value: "0"},
	{Key: "maintenance.auto", Value: "false"},
	{Key: "submodule.active", Value: "."},
}

// initialise makes an empty repository with the settings. like is any object id that it is to hold.
func (s settings) initialise(ctx context.Context, dir, like string) error {
	const sha1Length = 40
	format := "sha256"
	if len(like) == sha1Length {
		format = "sha1"
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	err := gitcmd.In(dir, "init", "--quiet", "--template=", "--object-format="+format).Setenv("GIT_DEFAULT_REF_FORMAT=files").Run(ctx)
	if err != nil {
		return err
	}
	gitDir := filepath.Join(dir, ".git")
	config, err := os.ReadFile(filepath.Join(gitDir, "config"))
	config = append(config, standin.Format(slices.Concat(fixed, s.Config))...)
	return errors.Join(err,
		os.WriteFile(filepath.Join(gitDir, "config"), config, 0o666),
		os.MkdirAll(filepath.Join(gitDir, "hooks"), 0o777),
		os.MkdirAll(filepath.Join(gitDir, "info"), 0o777),
		os.WriteFile(filepath.Join(gitDir, "info", "exclude"), s.Exclude, 0o666),
		os.WriteFile(filepath.Join(gitDir, "info", "attributes"), s.Attributes, 0o666))
}
