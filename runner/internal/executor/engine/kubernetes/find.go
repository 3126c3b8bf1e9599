package kubernetes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

const (
	jobDeleted = "its Job was deleted, or removed itself when the time to keep it was over"
	podDeleted = "its pod was deleted"
	podEvicted = "its pod was evicted"
	nodeLost   = "its pod lost its node"
	keepOver   = "the time to keep it was over"
)

// Find returns a container without an ID if its Job is still waiting for a pod.
func (c *cluster) Find(ctx context.Context, name string) (engine.Container, error) {
	objects, err := c.get(ctx, "jobs.batch,pods", c.selectOne(name))
	if err != nil {
		return engine.Container{}, err
	}
	return containerAmong(objects, name), nil
}

// containerAmong reads a Job and its pods.
func containerAmong(objects []object, name string) engine.Container {
	var job, pod *object
	for _, o := range objects {
		switch {
		case o.Kind == "Job":
			job = &o
		case pod == nil || o.Metadata.CreationTimestamp < pod.Metadata.CreationTimestamp:
			pod = &o // only the first has the work
		}
	}

	container := engine.Container{Name: name}
	if pod != nil {
		container = containerOf(*pod, name)
	}
	switch {
	case job == nil && pod != nil && len(pod.Metadata.OwnerReferences) == 0:
		// The Job was deleted with --cascade=orphan, so its pod lives on.
	case job == nil:
		container.Ended = jobDeleted
	case ranOutOfTime(*job):
		container.Ended = keepOver
	case container.Ended == "" && hasLostPod(*job):
		container.Ended = podDeleted // any pod that is there is a replacement
	}
	return container
}

func ranOutOfTime(job object) bool {
	for _, c := range job.Status.Conditions {
		if c.Status == "True" && c.Reason == "DeadlineExceeded" {
			return true
		}
	}
	return false
}

func hasLostPod(job object) bool {
	_, failed := job.condition("Failed", "True")
	_, complete := job.condition("Complete", "True")
	return failed || complete || job.Status.Failed > 0
}

func containerOf(pod object, name string) engine.Container {
	container := engine.Container{Name: name, ID: pod.Metadata.Name, ImageID: oneLine(pod.worker().ImageID), Ended: whyEnded(pod)}
	for _, asked := range pod.Spec.Containers {
		if asked.Name == containerName {
			container.Image = asked.Image
		}
	}
	return container
}

// whyEnded is empty for a pod that runs or may yet run. A node that is silent may
// come back, so its pods have not ended until the cluster gives them up.
func whyEnded(pod object) string {
	exit := pod.worker().State.Terminated
	isDeleted := pod.Metadata.DeletionTimestamp != ""
	if exit == nil && !isDeleted && !pod.isOver() {
		return ""
	}

	disruption, isDisrupted := pod.condition("DisruptionTarget", "True")
	switch {
	case exit != nil && exit.Reason == "OOMKilled":
		return "its pod ran out of memory"
	case pod.Status.Reason == "DeadlineExceeded":
		return keepOver
	case pod.Status.Reason == "NodeLost", disruption.Reason == "DeletionByTaintManager", disruption.Reason == "DeletionByPodGC":
		return nodeLost
	case pod.Status.Reason == "Evicted":
		return withDetail(podEvicted, pod.Status.Message)
	case isDisrupted:
		return withDetail(podEvicted, disruption.Message)
	case isDeleted:
		return podDeleted
	case exit != nil && pod.Status.Message == "":
		return withDetail(fmt.Sprintf("its container ended with status %d", exit.ExitCode), exit.Message)
	}
	for _, first := range pod.Status.InitContainerStatuses {
		if end := first.State.Terminated; end != nil && end.ExitCode != 0 {
			return fmt.Sprintf("its init container %s ended with status %d", oneLine(first.Name), end.ExitCode)
		}
	}
	return withDetail("its pod failed", pod.Status.Message)
}

// wasTakenAway reports whether a container has ended through no fault of its image or settings.
func wasTakenAway(container engine.Container) bool {
	return slices.ContainsFunc([]string{jobDeleted, podDeleted, podEvicted, nodeLost}, func(why string) bool {
		return strings.HasPrefix(container.Ended, why)
	})
}
