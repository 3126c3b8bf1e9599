package container

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

func isNoSuchContainer(err error) bool { return says(err, "no such container", "no such object") }

// explain names the cause of a command's failure. Only its words tell, since both programs
// have one exit status for nearly all. The image is empty unless a container was to be made.
func (c *client) explain(err error, image string) error {
	var failed *commandError
	if !errors.As(err, &failed) {
		return err
	}
	program := c.address.Program
	problem := func(cause engine.Cause, what, hint string) error {
		return &engine.Problem{Cause: cause, Message: what + ": " + cmp.Or(lastWords(failed.said), failed.exit.String()), Hint: hint}
	}
	// A pull that went well leaves its lines before the error.
	ending := func(phrases ...string) bool { return containsAny(lastLine(failed.said), phrases...) }
	switch {
	case says(err, "permission denied while trying to connect", "connect: permission denied", "permission denied (publickey", "unable to authenticate"):
		return problem(engine.NoLogin, program+" was refused by its server", fmt.Sprintf("get access to it, so that '%s ps' works", program))
	case says(err, "cannot connect to", "unable to connect to podman", "error during connect", "failed to connect to the docker"):
		return problem(engine.Unreachable, program+" cannot reach its server", c.hintToReach())
	case image == "":
		return problem(engine.Unreachable, program+" does not work", c.hintToReach())
	case ending("no space left", "disk quota exceeded", "exceeded num_locks"):
		return problem(engine.NoQuota, program+" has no room for a container", fmt.Sprintf("see what takes it with '%s system df'", program))
	case ending("toomanyrequests"):
		return problem(engine.NoQuota, "the registry of "+image+" allows no more pulls for now", fmt.Sprintf("wait, or log in with '%s login'", program))
	case ending("executable file not found", "executable file `sh` not found"):
		return problem(engine.NoProgram, "the image "+image+" has no sh", "use an image that has sh, git and the agent")
	case ending("unauthorized", "authentication required", "no basic auth credentials", "error getting credentials"):
		return problem(engine.NoLogin, "the registry of "+image+" refused the login", fmt.Sprintf("check the image's name, and log in with '%s login REGISTRY'", program))
	case ending(imagePhrases...):
		return problem(engine.NoImage, "the image "+image+" cannot be pulled", fmt.Sprintf("correct the executor's image, or try '%s pull %s'", program, image))
	}
	return problem(engine.Rejected, program+" could not start a container", "correct the executor's cpu, memory or options, and try it with 'git deckent doctor'")
}

var imagePhrases = []string{
	"pull access denied", "manifest", "no such image", "image not known", "short-name", "reference format", "parsing reference",
	"repository name", "resolve reference", "initializing source", "pinging container registry", "/v2/", "pulling image",
}

func (c *client) hintToReach() string {
	hint := fmt.Sprintf("start its server, so that '%s ps' works", c.address.Program)
	if c.address.Program == docker && proc.LookPath(podman) != "" {
		hint += `, or give the executor program = "podman"`
	}
	return hint
}

// lastLine returns the line of stderr that has the error. Docker follows it with a pointer to its help, and podman may too.
func lastLine(said string) (last string) {
	for line := range strings.Lines(said) {
		line = strings.TrimSpace(line)
		if line != "" && !containsAny(line, "--help'", "usage:") {
			last = line
		}
	}
	return last
}

// lastWords returns that line fit to be shown, since a registry may have written it.
func lastWords(said string) string {
	const most = 500 // characters
	line := lastLine(said)
	for _, prefix := range []string{"docker: ", "Error response from daemon: ", "Error: "} {
		line = strings.TrimPrefix(line, prefix)
	}
	words := []rune(strings.Join(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }), " "))
	return string(words[:min(len(words), most)])
}
