package container

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// startLimit is long, because it includes pulling the image.
const startLimit = time.Hour

// stayAlive is a container's own command, which ends after $1 seconds. A worker must not lose
// its container by a careless pkill: a first process that has no trap gets no signal from
// inside, and a sleep that is killed begins again for the time that is left.
const stayAlive = `left=$1
end=$(($(date +%s) + left))
until sleep "$left"; do
	[ $? -gt 128 ] || exit
	left=$((end - $(date +%s)))
	[ "$left" -gt 0 ] || exit
done`

// ownFlags are those that an executor's options cannot have, since a container would then be lost from sight or never end.
var ownFlags = []string{"--name", "--rm", "--detach", "--entrypoint", "--restart", "--replace"}

func (c *client) Create(ctx context.Context, spec engine.Spec, waiting func(why string)) (engine.Container, error) {
	args, err := c.runArguments(spec)
	if err != nil {
		return engine.Container{}, err
	}
	tellOfPull := sync.OnceFunc(func() { waiting("pulling the image " + spec.Image) })
	watch := func(said string) {
		if waiting != nil && containsAny(said, "unable to find image", "trying to pull") {
			tellOfPull()
		}
	}
	if _, err := c.run(ctx, args, startLimit, watch); err != nil {
		return engine.Container{}, c.explain(err, spec.Image)
	}
	container, err := c.Find(ctx, spec.Name)
	container.Image = spec.Image
	if err == nil && container.Ended != "" {
		err = &engine.Problem{
			Cause: engine.NoProgram, Message: "a container of the image " + spec.Image + " ended as soon as it had started",
			Hint: "use an image for this engine's processor that has sh, date and sleep",
		}
	}
	return container, err
}

func (c *client) runArguments(spec engine.Spec) ([]string, error) {
	limits, err := limitFlags(spec)
	if err != nil {
		return nil, err
	}
	for _, option := range spec.Options {
		if flag, _, _ := strings.Cut(option, "="); slices.Contains(ownFlags, flag) {
			return nil, &engine.Problem{
				Cause: engine.Rejected, Message: fmt.Sprintf("the options have %s, which git-deckent must decide itself", flag),
				Hint: "take it out of the executor's options",
			}
		}
	}
	// These come before the options, so that even a stray word among those leaves a container that we can find.
	own := []string{
		"run", "--detach", "--rm", "--name=" + spec.Name,
		"--label=" + engine.RepositoryLabel + "=" + c.address.Repository,
		"--label=" + engine.TaskLabel + "=" + spec.Task,
		"--label=" + engine.RoleLabel + "=" + spec.Role,
		"--cap-drop=ALL", "--security-opt=no-new-privileges",
		"--stop-timeout=0", "--no-healthcheck", "--entrypoint=sh",
	}
	seconds := strconv.Itoa(int((spec.Keep + time.Second - 1) / time.Second))
	return slices.Concat(own, limits, spec.Options, []string{"--", spec.Image, "-c", stayAlive, "sh", seconds}), nil
}
