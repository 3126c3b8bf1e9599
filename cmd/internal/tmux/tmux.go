// Package tmux shows runs in tmux. It is only a view: no worker lives in a
// window, so closing one disturbs nothing.
package tmux

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/cmd/internal/ops"
	"github.com/git-deckent/git-deckent/cmd/internal/term"
	"github.com/git-deckent/git-deckent/state"
)

// Session is the tmux session of one clone. It need not exist yet.
type Session struct {
	Name string

	caller *ops.Caller
	record ops.TmuxRecord
	self   string // this program, which fills the windows
}

// For returns a clone's session, or names the alternative if there is no tmux.
func For(ctx context.Context, c *ops.Caller) (*Session, error) {
	if _, err := exec.LookPath("tmux"); err != nil {
		return nil, state.Refuse("tmux is not installed").Because(state.ErrNotFound).
			WithHint("'git deckent dashboard' shows the same without it, and 'git deckent logs -f ID' follows one task")
	}
	record, err := ops.GetTmuxRecord(ctx, c)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	// tmux reads '.', ':' and '#' in a name.
	key := regexp.MustCompile(`[^\w-]`).ReplaceAllString(record.Key, "_")
	return &Session{Name: "deckent-" + key, caller: c, record: record, self: self}, err
}

// Inside reports whether this process runs in tmux.
func Inside() bool { return os.Getenv("TMUX") != "" }

// target names the session exactly: tmux would otherwise accept a prefix.
func (s *Session) target() string { return "=" + s.Name + ":" }

// Enter shows a window. Outside tmux it returns when the user detaches; inside,
// it switches the user's client over and returns at once.
func (s *Session) Enter(ctx context.Context, window string, stdin io.Reader, stdout, stderr io.Writer) error {
	windows, err := s.windows(ctx)
	if err == nil {
		_, err = s.run(ctx, "select-window", "-t", windows[window])
	}
	if err != nil {
		return err
	}
	if Inside() {
		_, err := s.run(ctx, "switch-client", "-t", s.target())
		return err
	}
	attach := s.command(ctx, "attach-session", "-t", s.target())
	attach.Stdin = stdin
	attach.Stdout = stdout
	attach.Stderr = stderr
	if err := attach.Run(); err != nil {
		return failed("attach-session", err)
	}
	return nil
}

// command gives tmux its folder as the working directory, since it would run
// any #(...) in an argument to -c.
func (s *Session) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "tmux", args...)
	cmd.Dir = s.record.Dir
	// A server that this starts hands its environment to every later window.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"DECKENT_TRUST", "DECKENT_API_TOKEN", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
	})
	return cmd
}

func (s *Session) run(ctx context.Context, args ...string) (string, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		if before, ok := strings.CutSuffix(arg, ";"); ok { // which would end the command
			args[i] = before + `\;`
		}
	}
	out, err := s.command(ctx, args...).Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = fmt.Errorf("%s (%w)", term.Safe(strings.TrimSpace(string(exit.Stderr))), err)
	}
	if err != nil {
		return "", failed(args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func failed(command string, err error) error {
	return state.Refuse("tmux %s: %v", command, err).WithHint("the views need tmux 3.2 or newer; 'git deckent dashboard' works without it")
}

// spawn makes a session, window or pane that shows a view, and returns the pane.
func (s *Session) spawn(ctx context.Context, how []string, shows string) (string, error) {
	how = append(how, "-d", "-P", "-F", "#{pane_id}")
	for _, name := range []string{"AGENTDECK_DATA_PATH", "NO_COLOR"} { // the server may have others
		how = append(how, "-e", name+"="+os.Getenv(name))
	}
	id, err := s.run(ctx, slices.Concat(how, []string{"--", s.self}, view(shows))...)
	if err != nil {
		return "", err
	}
	return id, s.set(ctx, "-p", id, viewOption, shows)
}
