// Package demo shows the product at work: it types real commands into a
// throwaway repository, and prints what they print.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/internal/lang"
)

// step is one command of the demo, and the exit status that it must have.
type step struct {
	remark  string
	command string
	status  int
}

// Run plays the demo with the given git-deckent binary. It fails if any command
// ends otherwise than the story says.
func Run(ctx context.Context, program string, out io.Writer, p term.Palette, language string) error {
	dir, err := os.MkdirTemp("", "deckent-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	stage := &stage{program: program, dir: filepath.Join(dir, "shop"), env: append(environment(dir), "DECKENT_LANGUAGE="+language)}
	if err := stage.build(ctx); err != nil {
		return fmt.Errorf("make the demo's repository: %w", err)
	}
	// Nothing may outlive the folder, also after Ctrl-C.
	defer func() { _, _ = stage.run(context.WithoutCancel(ctx), "git deckent kill --all", io.Discard) }()

	words := lang.For(language)
	fmt.Fprintln(out, words.Text(introduction))
	for _, step := range story {
		if step.remark != "" {
			fmt.Fprintf(out, "\n%s\n", p.Dim("# "+words.Text(step.remark)))
		}
		fmt.Fprintln(out, p.Bold("$ "+step.command))
		status, err := stage.run(ctx, step.command, out)
		if err != nil {
			return err
		}
		if status != step.status {
			return fmt.Errorf("the demo's '%s' ended with exit status %d, not %d", step.command, status, step.status)
		}
	}
	fmt.Fprintln(out, "\n"+words.Text(farewell))
	return nil
}

// environment keeps the user's own settings, identity and store out of the demo.
func environment(home string) []string {
	env := slices.DeleteFunc(gitops.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "DECKENT_") || strings.HasPrefix(entry, "AGENTDECK_") || strings.HasPrefix(entry, "GIT_CONFIG")
	})
	return append(env, "HOME="+home, "USERPROFILE="+home, "XDG_CONFIG_HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "GIT_PAGER=cat",
		"GIT_AUTHOR_NAME=Demo", "GIT_AUTHOR_EMAIL=demo@example.invalid", "GIT_COMMITTER_NAME=Demo", "GIT_COMMITTER_EMAIL=demo@example.invalid")
}

// stage is the throwaway repository.
type stage struct {
	program, dir string
	env          []string
}

func (s *stage) build(ctx context.Context) error {
	if err := os.Mkdir(s.dir, 0o700); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	for _, command := range []string{"git init -q -b main", "git add -A", "git commit -q -m Start"} {
		var output strings.Builder
		if status, err := s.run(ctx, command, &output); err != nil || status != 0 {
			return errors.Join(err, fmt.Errorf("%s: %s", command, output.String()))
		}
	}
	return nil
}

func (s *stage) run(ctx context.Context, command string, out io.Writer) (int, error) {
	argv := strings.Fields(command)
	if argv[1] == "deckent" {
		argv = append([]string{s.program}, argv[2:]...) // it need not be installed
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = s.dir
	cmd.Env = s.env
	cmd.Stdout = out
	cmd.Stderr = out
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		return 0, errors.Join(err, ctx.Err())
	}
	return cmd.ProcessState.ExitCode(), nil
}
