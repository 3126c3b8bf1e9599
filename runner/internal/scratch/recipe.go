package scratch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/launch"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
	"github.com/git-deckent/git-deckent/runner/internal/step"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// maxInput bounds a manifest, lockfile, patch or archive. With a larger one, the installer always runs.
const maxInput = 64 << 20

// recipe hashes all that an installer's output depends on. It fails if that may include the source.
func (c *Checkout) recipe(ctx context.Context, shell *step.Shell, call installCall) (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q\n", c.Dir, call.command)
	if err := hashInputs(hash, os.DirFS(c.Dir), call); err != nil {
		return "", err
	}
	versions, err := shell.Quiet().Run(ctx, launch.Setup, c.Dir, call.enter+call.version, c.limit())
	if err != nil || versions.Ending != "" {
		return "", errors.New("the installer's version is unknown")
	}
	fmt.Fprintf(hash, "%q\n", versions.Output)
	hashConfiguration(hash, shell.Env, call)
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

// hashInputs reads the checkout as it is, since an earlier set-up command may have written to it.
func hashInputs(hash io.Writer, checkout fs.FS, call installCall) error {
	locked := false
	err := fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == call.output && entry.IsDir():
			fmt.Fprintf(hash, "%q\n", name)
			return fs.SkipDir
		case entry.IsDir() || !call.inputs.MatchString(name):
			return nil
		}
		content, err := bounded.ReadFile(checkout, name, maxInput)
		switch {
		case err != nil:
			return err
		case call.runsScript(name, content, projectScripts):
			return fmt.Errorf("%s has an install script", name)
		case !archive.MatchString(name) && call.hasLocalPackage(content):
			return fmt.Errorf("%s names a local package", name)
		}
		locked = locked || slices.Contains(call.lockfiles, path.Base(name))
		fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(expanded(name, content)))
		return nil
	})
	if err == nil && !locked {
		return errors.New("there is no lockfile")
	}
	return err
}

// expanded adds the values of the variables that a file of settings names.
func expanded(name string, content []byte) []byte {
	if !strings.Contains(path.Base(name), "rc") {
		return content
	}
	return append(content, os.ExpandEnv(string(content))...)
}

// hashConfiguration covers the installer's variables, any files that those name, and the user's own files.
func hashConfiguration(hash io.Writer, env []string, call installCall) {
	files := []string{filepath.Join(filepath.Dir(proc.LookPath("node")), "..", "etc", "npmrc")}
	for _, file := range call.userFiles {
		files = append(files, os.ExpandEnv(file))
	}
	for _, entry := range slices.Sorted(slices.Values(env)) {
		if name, value, _ := strings.Cut(entry, "="); call.variables.MatchString(name) {
			fmt.Fprintf(hash, "%q\n", entry)
			files = append(files, value)
		}
	}
	for _, file := range files {
		content, _ := bounded.ReadFile(os.DirFS(filepath.Dir(file)), filepath.Base(file), maxInput)
		fmt.Fprintf(hash, "%x\n", sha256.Sum256(expanded(file, content)))
	}
}

// refuses is asked about each file that was installed, and says why the output cannot be kept.
func (c installCall) refuses(checkout fs.FS, name string) error {
	if !installedManifest.MatchString(name) {
		return nil
	}
	content, err := bounded.ReadFile(checkout, name, maxInput)
	if err == nil && c.runsScript(name, content, installScripts) {
		return fmt.Errorf("%s has an install script", name)
	}
	return err
}
