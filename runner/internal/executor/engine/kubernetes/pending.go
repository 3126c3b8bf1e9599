package kubernetes

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// awaitPod watches the Job's pod until it runs. Now and then it looks for the
// reasons that only events give. One kubectl runs at a time.
func (s *start) awaitPod(ctx context.Context) (engine.Container, error) {
	// A laptop that wakes needs a moment to find its network.
	const mostSilences = 5
	silences := 0
	for period := firstPeriod; ; period = min(period*3/2, lastPeriod) {
		next := time.Now().Add(period)
		runs, err := s.watch(ctx, period)
		if runs {
			return containerOf(*s.pod, s.spec.Name), nil
		}
		if err == nil {
			err = s.look(ctx)
		}
		switch {
		case err == nil:
			silences = 0
		case hasCause(err, engine.Unreachable) && silences < mostSilences:
			silences++
			s.tell("the cluster does not answer")
		default:
			return engine.Container{}, err
		}
		if err := pause(ctx, time.Until(next)); err != nil {
			return engine.Container{}, err
		}
	}
}

// watch follows the pod for a period, and reports whether it runs.
func (s *start) watch(ctx context.Context, period time.Duration) (runs bool, err error) {
	var found error
	seen := false
	err = s.watchPod(ctx, s.spec.Name, period, func(pod object) bool {
		seen = true
		runs, found = s.read(pod)
		return !runs && found == nil
	})
	switch {
	case runs || found != nil:
		return runs, found
	case err == nil && !seen:
		return false, s.checkJob(ctx)
	}
	return false, err
}

// checkJob fails if the Job will get no pod any more.
func (s *start) checkJob(ctx context.Context) error {
	container, err := s.Find(ctx, s.spec.Name)
	if err == nil && container.Ended != "" {
		return whyNeverRan(object{}, container)
	}
	return err
}

// read takes note of the pod's state, and reports whether our container runs.
func (s *start) read(pod object) (bool, error) {
	s.pod = &pod
	if container := containerOf(pod, s.spec.Name); container.Ended != "" {
		return false, whyNeverRan(pod, container)
	}
	if pod.worker().State.Running != nil {
		return true, nil
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		state := container.State.Waiting
		if state != nil && state.Reason == "ErrImagePull" {
			s.busyRegistry = isBusy(state.Message)
		}
		found := whyCannotStart(container)
		if found != nil && (found.Cause != engine.NoImage || !s.busyRegistry) {
			return false, found
		}
	}
	if unplaced, ok := pod.condition("PodScheduled", "False"); ok {
		s.tell(withDetail("no node has room for its pod", unplaced.Message))
	}
	return false, nil
}

// look finds out why there is no pod, or why the one on a node does not run.
func (s *start) look(ctx context.Context) error {
	if s.pod == nil {
		return s.lookAtJob(ctx)
	}
	if _, placed := s.pod.condition("PodScheduled", "True"); !placed {
		return nil
	}
	events, err := s.events(ctx, s.pod.Metadata.UID)
	if err != nil || len(events) == 0 {
		return err
	}
	last := events[len(events)-1]
	switch {
	case last.Reason == "FailedMount" && strings.HasSuffix(last.Message, `" not found`):
		return problem(engine.Rejected, "a volume of the template is missing", last.Message, checkSettings)
	case last.Reason == "Pulling":
		s.tell("the node is pulling the image")
	case strings.HasPrefix(last.Reason, "Failed") && last.Reason != "FailedScheduling":
		s.tell(withDetail("its pod cannot start yet", last.Message))
	}
	return nil
}

// lookAtJob finds out why the Job has no pod. A refusal may be out of date, as when
// one of our pods has just left the quota, so it counts once the Job is refused anew.
func (s *start) lookAtJob(ctx context.Context) error {
	events, err := s.events(ctx, s.jobUID)
	if err != nil {
		return err
	}
	refusals := 0
	said := ""
	for _, event := range events {
		switch event.Reason {
		case "SuccessfulCreate":
			return nil
		case "FailedCreate":
			refusals += max(event.Count, 1)
			said = withoutStart(event.Message)
		}
	}
	if refusals == 0 || quotaIsBehind(said) {
		s.tell("its Job has no pod yet")
		return nil
	}

	found := s.refusal(said)
	if found.Cause == engine.NoQuota {
		pods, err := s.get(ctx, "pods", s.selectAll())
		if err != nil {
			return err
		}
		if slices.ContainsFunc(pods, func(pod object) bool { return !pod.isOver() }) {
			s.tell(waitsForQuota)
			s.refusals = 0
			return nil
		}
	}
	if s.refusals > 0 && refusals != s.refusals {
		return found
	}
	s.refusals = refusals
	return nil
}

// events returns what has happened to an object, the newest last.
func (s *start) events(ctx context.Context, uid string) ([]object, error) {
	events, err := s.get(ctx, "events", "--field-selector=involvedObject.uid="+uid)
	slices.SortStableFunc(events, func(a, b object) int { return strings.Compare(a.LastTimestamp, b.LastTimestamp) })
	return events, err
}
