package install

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
)

// Options says what to upgrade, and from where.
type Options struct {
	// Program is the file to replace, and Installed is what it holds.
	Program   string
	Installed Build
	// From is a folder or a git URL. The default is the last one that was named.
	From string
	// Check only compares.
	Check    bool
	Progress func(state.Message)
}

// Result says how the source compared, and what was done.
type Result struct {
	Installed Build  `json:"installed"`
	Source    string `json:"source"`
	// SourceCommit is empty if the source is not exactly one commit.
	SourceCommit string `json:"sourceCommit,omitempty"`
	UpToDate     bool   `json:"upToDate"`
	// Upgraded is the new build, if one was swapped in.
	Upgraded *Build `json:"upgraded,omitempty"`
}

// Upgrade builds the source and, if the new binary works, puts it in the old one's place.
func Upgrade(ctx context.Context, o Options) (*Result, error) {
	if err := refusePackaged(ctx, o.Program); err != nil {
		return nil, err
	}
	spare, err := os.MkdirTemp("", "deckent-source-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(spare)
	name := o.From
	if name == "" {
		name, err = rememberedSource()
		if err != nil {
			return nil, err
		}
	}
	o.Progress(state.Say("reading %s", source{name: name}))
	from, err := openSource(ctx, name, spare)
	if err == nil && o.From != "" {
		err = from.remember()
	}
	if err != nil {
		return nil, err
	}
	result := &Result{Installed: o.Installed, Source: from.String(), SourceCommit: from.commit}
	result.UpToDate = from.commit != "" && from.commit == o.Installed.Commit
	if !result.UpToDate && !o.Check {
		result.Upgraded, err = replace(ctx, from, o)
	}
	return result, err
}

// refusePackaged asks dpkg, since the same binary also comes in an archive.
func refusePackaged(ctx context.Context, program string) error {
	owner, err := exec.CommandContext(ctx, "dpkg-query", "--search", program).Output()
	if err != nil {
		return nil // there is no dpkg, or the file is not its own
	}
	name, _, _ := strings.Cut(string(owner), ":")
	return state.Refuse("%s belongs to the Debian package %s", program, name).
		WithHint("install a newer package with 'sudo apt install ./FILE.deb'")
}

func replace(ctx context.Context, from source, o Options) (*Build, error) {
	// Beside the program, so that the swap is one rename.
	stage, err := os.MkdirTemp(filepath.Dir(o.Program), ".deckent-upgrade-")
	if err != nil {
		return nil, state.Refuse("%s cannot be replaced: %v", o.Program, err).WithHint("upgrade it as the user, or with the tool, that installed it")
	}
	defer os.RemoveAll(stage)
	fresh := filepath.Join(stage, filepath.Base(o.Program))

	o.Progress(state.Say("building; this may take a few minutes"))
	if err := compile(ctx, from, fresh); err != nil {
		return nil, err
	}
	o.Progress(state.Say("trying the new program"))
	built, err := try(ctx, fresh)
	if err != nil {
		return nil, state.Refuse("the new program does not work, so the old one stays: %v", err).WithHint("fix the source, or name another with --from")
	}
	if err := swap(fresh, o.Program); err != nil {
		return nil, err
	}
	if _, err := os.Stat(manualPath(o.Program)); err == nil && exec.CommandContext(ctx, o.Program, "man", "--install").Run() != nil {
		o.Progress(state.Say("the manual page is still the old one; type 'git deckent man --install'"))
	}
	return built, nil
}

func compile(ctx context.Context, from source, output string) error {
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", output,
		"-ldflags=-X "+module+"/cmd/internal/install.commit="+from.commit, "./cmd/git-deckent")
	build.Dir = from.dir
	build.Env = append(gitops.Environ(), "GOWORK=off", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	switch said, err := build.CombinedOutput(); {
	case errors.Is(err, exec.ErrNotFound):
		return state.Refuse("an upgrade is built with Go, which is not on PATH").WithHint("install Go, and type this again")
	case err != nil:
		return state.Refuse("the source does not build, so the old program stays: %v", errors.Join(err, errors.New(strings.TrimSpace(string(said))))).
			WithHint("fix the source, or name another with --from")
	}
	return nil
}

func try(ctx context.Context, program string) (*Build, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	said, err := exec.CommandContext(ctx, program, "version", "--json").Output()
	if err != nil {
		return nil, err
	}
	built := new(Build)
	if json.Unmarshal(said, built) != nil || built.Version == "" {
		return nil, errors.New("it does not tell its version")
	}
	return built, nil
}

func swap(fresh, program string) error {
	if info, err := os.Stat(program); err != nil {
		return err
	} else if err := os.Chmod(fresh, info.Mode().Perm()); err != nil {
		return err
	}
	if runtime.GOOS != "windows" {
		return os.Rename(fresh, program)
	}
	// Windows lets a running program be renamed, but not replaced.
	old := program + ".old"
	if err := os.Rename(program, old); err != nil {
		return err
	}
	if err := os.Rename(fresh, program); err != nil {
		return errors.Join(err, os.Rename(old, program))
	}
	return nil
}
