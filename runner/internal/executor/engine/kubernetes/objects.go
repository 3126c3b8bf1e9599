package kubernetes

// object has what we read of a Job, a pod or an event.
type object struct {
	Kind     string
	Metadata metadata
	Spec     struct {
		Containers []struct{ Name, Image string }
	}
	Status status

	// The rest is an event's.
	Reason, Message string
	LastTimestamp   string
	Count           int
}

type metadata struct {
	Name, UID                            string
	CreationTimestamp, DeletionTimestamp string
	OwnerReferences                      []struct{ UID string }
}

type status struct {
	Phase, Reason, Message                   string
	Conditions                               []condition
	ContainerStatuses, InitContainerStatuses []containerStatus

	// Failed counts the pods of a Job that have failed or were deleted.
	Failed int
}

type condition struct {
	Type, Status, Reason, Message string
}

type containerStatus struct {
	Name, Image, ImageID string
	State                struct{ Waiting, Running, Terminated *containerState }
}

type containerState struct {
	Reason, Message string
	ExitCode        int
}

// condition returns the condition of that type, if it has that status.
func (o object) condition(kind, status string) (condition, bool) {
	for _, c := range o.Status.Conditions {
		if c.Type == kind && c.Status == status {
			return c, true
		}
	}
	return condition{}, false
}

// worker is the status of a pod's container that is ours.
func (o object) worker() containerStatus {
	for _, container := range o.Status.ContainerStatuses {
		if container.Name == containerName {
			return container
		}
	}
	return containerStatus{}
}

// isOver reports whether a pod's containers have all ended.
func (o object) isOver() bool {
	return o.Status.Phase == "Failed" || o.Status.Phase == "Succeeded"
}
