package kubernetes

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

const (
	// longestWait is how long a Job may wait for its pod to run.
	longestWait = 24 * time.Hour

	// The time between two looks at what a watch cannot show grows from the one to the other.
	firstPeriod = 2 * time.Second
	lastPeriod  = time.Minute

	waitsForQuota = "the namespace's quota is full, until another task's container ends"
)

func (c *cluster) Create(ctx context.Context, spec engine.Spec, waiting func(why string)) (engine.Container, error) {
	manifest, err := c.manifest(spec)
	if err != nil {
		return engine.Container{}, err
	}
	tooLong := problem(engine.NoQuota, "the cluster found no room for the pod in a day", "", checkSettings)
	ctx, cancel := context.WithTimeoutCause(ctx, longestWait, tooLong)
	defer cancel()

	s := &start{cluster: c, spec: spec, waiting: waiting}
	if err := s.createJob(ctx, manifest); err != nil {
		return engine.Container{}, err
	}
	return s.awaitPod(ctx)
}

// start is one container on its way to running.
type start struct {
	*cluster
	spec    engine.Spec
	waiting func(why string)
	told    string

	jobUID string
	// pod is the Job's first pod, as we last saw it.
	pod *object
	// refusals counts the pods that the Job was refused, as of the last look that found no reason to wait.
	refusals int
	// busyRegistry holds while the node backs off from a pull that it will manage later.
	busyRegistry bool
}

// tell says why the container waits, once for each reason.
func (s *start) tell(why string) {
	if why != s.told && s.waiting != nil {
		s.waiting(why)
	}
	s.told = why
}

// createJob waits if a quota of Jobs is full of our own, or the server asks it to try again.
func (s *start) createJob(ctx context.Context, manifest []byte) error {
	// Checking the fields costs requests, and only a template can have a wrong one.
	validate := "--validate=false"
	if len(s.spec.Template) > 0 {
		validate = "--validate=true"
	}
	mostTries := 3
	tries := 0
	for period := firstPeriod / 2; ; period = min(2*period, lastPeriod) {
		uid, err := s.run(ctx, manifest, "create", "--filename=-", validate, "--output=jsonpath={.metadata.uid}")
		if err == nil {
			s.jobUID = strings.TrimSpace(string(uid))
			return nil
		}
		if !hasCause(err, engine.NoQuota) && !quotaIsBehind(err.Error()) {
			return err
		}
		ours, listErr := s.List(ctx)
		if listErr != nil {
			return listErr
		}
		tries++ // one of ours may have ended just now
		if len(ours) > 0 {
			s.tell(waitsForQuota)
			tries = 0
			mostTries = 7 // a busy cluster goes on counting a Job for a while after it is deleted
		}
		if tries == mostTries {
			return err
		}
		if err := pause(ctx, period); err != nil {
			return err
		}
	}
}

// quotaIsBehind reports whether the server refused only because it was still counting.
func quotaIsBehind(said string) bool {
	return strings.Contains(said, "status unknown for quota") || strings.Contains(said, "cannot be fulfilled on resourcequotas")
}

func hasCause(err error, causes ...engine.Cause) bool {
	found, ok := errors.AsType[*engine.Problem](err)
	return ok && slices.Contains(causes, found.Cause)
}

func pause(ctx context.Context, period time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(period):
		return nil
	}
}
