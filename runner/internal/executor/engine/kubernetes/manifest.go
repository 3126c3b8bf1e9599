package kubernetes

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

const (
	// endedJobStays is how long a Job that has ended can still say why.
	endedJobStays = 5 * time.Minute

	rootVolume      = "git-deckent"
	temporaryVolume = "git-deckent-tmp"

	// stayAlive ends at once on TERM. It loops so that it outlives a worker's "pkill sleep".
	stayAlive = `trap 'exit 143' TERM; while :; do sleep 3600 & wait $!; [ $? != 127 ] || exit 127; done`
)

type job struct {
	APIVersion string      `json:"apiVersion"`
	Kind       string      `json:"kind"`
	Metadata   newMetadata `json:"metadata"`
	Spec       jobSpec     `json:"spec"`
}

type newMetadata struct {
	Name        string            `json:"name,omitempty"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type jobSpec struct {
	BackoffLimit            int   `json:"backoffLimit"`
	ActiveDeadlineSeconds   int64 `json:"activeDeadlineSeconds"`
	TTLSecondsAfterFinished int64 `json:"ttlSecondsAfterFinished"`
	Template                struct {
		Metadata newMetadata `json:"metadata"`
		Spec     fields      `json:"spec"`
	} `json:"template"`
}

// manifest returns the Job for a container.
func (c *cluster) manifest(spec engine.Spec) ([]byte, error) {
	pod, err := readTemplate(spec.Template)
	if err == nil {
		err = pod.fill(spec)
	}
	if err != nil {
		return nil, problem(engine.Rejected, "the executor's template cannot be used", err.Error(),
			"correct it; docs/examples/kubernetes/template.yaml is an example")
	}

	labels := map[string]string{}
	maps.Copy(labels, pod.Metadata.Labels)
	maps.Copy(labels, c.labels(spec))
	// An autoscaler would otherwise end a worker to empty its node.
	annotations := map[string]string{
		"cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
		"karpenter.sh/do-not-disrupt":                    "true",
	}
	maps.Copy(annotations, pod.Metadata.Annotations)

	j := job{APIVersion: "batch/v1", Kind: "Job", Metadata: newMetadata{Name: spec.Name, Labels: labels}}
	// The pod has a deadline of its own. The Job's counts the time spent pending too, and is for a pod that never starts.
	j.Spec.ActiveDeadlineSeconds = seconds(spec.Keep) + seconds(longestWait)
	j.Spec.TTLSecondsAfterFinished = seconds(endedJobStays)
	j.Spec.Template.Metadata = newMetadata{Labels: labels, Annotations: annotations}
	j.Spec.Template.Spec = pod.Spec
	return json.Marshal(j)
}

// fill makes the template's spec that of the container's pod.
func (t *template) fill(spec engine.Spec) error {
	// Such a container is likely meant to run beside ours.
	if image := t.worker["image"]; image != nil && image != spec.Image && t.worker["name"] != containerName {
		return fmt.Errorf("its only container has the image %v; name that one %[2]s, or add one named %[2]s", image, containerName)
	}
	markSecrets(t.worker)
	fillWorker(t.worker, spec)
	t.Spec["containers"] = append([]any{t.worker}, t.others...)
	t.Spec["volumes"] = append(list(t.Spec, "volumes"), fields{"name": rootVolume, "emptyDir": fields{}})
	t.addTemporaryFolder()
	t.Spec["restartPolicy"] = "Never"
	t.Spec["activeDeadlineSeconds"] = seconds(spec.Keep)
	setDefault(t.Spec, "terminationGracePeriodSeconds", 2)
	setDefault(t.Spec, "enableServiceLinks", false)
	dropPrivileges(t.Spec)
	return nil
}

func fillWorker(worker fields, spec engine.Spec) {
	worker["name"] = containerName
	worker["image"] = spec.Image
	worker["command"] = []string{"sh", "-c", stayAlive}
	// These are about the image's own command, which does not run.
	for _, name := range []string{"args", "livenessProbe", "readinessProbe", "startupProbe", "restartPolicy"} {
		delete(worker, name)
	}
	worker["volumeMounts"] = append(list(worker, "volumeMounts"), fields{"name": rootVolume, "mountPath": engine.Root})
	for _, secret := range spec.Secrets {
		source := fields{"prefix": engine.SecretPrefix, "secretRef": fields{"name": secret}}
		worker["envFrom"] = append(list(worker, "envFrom"), source)
	}
	for resource, amount := range map[string]string{"cpu": spec.CPU, "memory": spec.Memory} {
		if amount != "" {
			resources := part(worker, "resources")
			part(resources, "limits")[resource] = amount
			setDefault(part(resources, "requests"), resource, amount)
		}
	}
}

func seconds(period time.Duration) int64 {
	return max(1, int64(math.Ceil(period.Seconds())))
}
