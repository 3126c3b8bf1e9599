package gitops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Error is a git command that failed.
type Error struct {
	Command string // the subcommand, such as "update-ref"
	Code    int
	Stderr  string
}

var lockInTheWay = regexp.MustCompile(`(?s)^.*?Unable to create '(.+?\.lock)': File exists`)

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.Command, e.Code)
	}
	// Newer versions of git no longer say what to do about a lock that was left behind.
	if lock := lockInTheWay.FindStringSubmatch(e.Stderr); lock != nil {
		return fmt.Sprintf("git %s: %s; if no git is running, remove %s", e.Command, lock[0], lock[1])
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// saidNo reports exit status 1, with which git's queries answer "no" or "none".
func saidNo(err error) bool {
	var failed *Error
	return errors.As(err, &failed) && failed.Code == 1
}

// redirecting lists the variables that aim git at another repository or
// change what it prints. GIT_CONFIG_* stay, because they carry "git -c".
var redirecting = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_ATTR_SOURCE", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIFF_OPTS",
	"GIT_DIR", "GIT_EXTERNAL_DIFF", "GIT_GLOB_PATHSPECS", "GIT_GRAFT_FILE", "GIT_ICASE_PATHSPECS",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_LITERAL_PATHSPECS",
	"GIT_NAMESPACE", "GIT_NOGLOB_PATHSPECS", "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"GIT_QUARANTINE_PATH", "GIT_REFLOG_ACTION", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// withheld lists the user's own powers, which no child, not even a hook, gets.
var withheld = []string{"DECKENT_TRUST", "DECKENT_API_TOKEN"}

// Environ returns the environment for a child that works in another checkout:
// this process's own, less what would misdirect its git or is not its to have.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirecting, name) || slices.Contains(withheld, name)
	})
}

// command is one call of git.
type command struct {
	dir    string
	global []string // options before the subcommand
	args   []string
	env    []string
	stdin  io.Reader
	stderr bytes.Buffer // what git complained of, once it has run
	shield bool
}

// shielded keeps a signal to our process group from reaching the command, which
// would leave a checkout half written.
func (c *command) shielded() *command {
	c.shield = true
	return c
}

func (c *command) config(settings ...string) *command {
	for _, setting := range settings {
		c.global = append(c.global, "-c", setting)
	}
	return c
}

func (c *command) setenv(entries ...string) *command {
	c.env = append(c.env, entries...)
	return c
}

func (c *command) input(text string) *command {
	c.stdin = strings.NewReader(text)
	return c
}

// internal marks bookkeeping, which must speak English, leave the index to
// whoever is working in it, and stay unseen by the user's hooks.
func (c *command) internal() *command {
	return c.setenv("LC_ALL=C", "GIT_OPTIONAL_LOCKS=0").config("core.hooksPath="+os.DevNull, "core.fsmonitor=false")
}

func (c *command) stream(ctx context.Context, stdout io.Writer) error {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(c.global, c.args)...)
	cmd.Dir, cmd.Env = c.dir, append(Environ(), c.env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.stdin, stdout, &c.stderr
	if c.shield {
		cmd.SysProcAttr = ownProcessGroup()
	}
	// Git removes its lock files on SIGTERM, but not on SIGKILL.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if _, buffered := stdout.(*bytes.Buffer); buffered {
		// A hook may leave a background job holding the pipes. A pager, in
		// contrast, may take as long as it likes.
		cmd.WaitDelay = 5 * time.Second
	}

	err := cmd.Run()
	var exit *exec.ExitError
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("git %s: %w", c.args[0], context.Cause(ctx))
	case errors.As(err, &exit):
		return &Error{Command: c.args[0], Code: exit.ExitCode(), Stderr: strings.TrimSpace(c.stderr.String())}
	}
	return fmt.Errorf("run git %s: %w", c.args[0], err)
}

// output returns what git printed, also when it failed.
func (c *command) output(ctx context.Context) (string, error) {
	var stdout bytes.Buffer
	err := c.stream(ctx, &stdout)
	return stdout.String(), err
}

func (c *command) run(ctx context.Context) error {
	_, err := c.output(ctx)
	return err
}

func (c *command) line(ctx context.Context) (string, error) {
	out, err := c.output(ctx)
	return strings.TrimSuffix(out, "\n"), err
}

func (c *command) lines(ctx context.Context) ([]string, error) {
	out, err := c.output(ctx)
	return splitEnded(out, "\n"), err
}

// records returns the output of a command that was given -z.
func (c *command) records(ctx context.Context) ([]string, error) {
	out, err := c.output(ctx)
	return splitEnded(out, "\x00"), err
}

func splitEnded(text, end string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, end), end)
}

func joinEnded(items []string, end string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, end) + end
}
