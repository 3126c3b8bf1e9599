package kubernetes

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

func objectOf(t *testing.T, kind, rest string) object {
	t.Helper()
	var o object
	require.NoError(t, json.Unmarshal([]byte(`{"kind": "`+kind+`", `+rest+`}`), &o), rest)
	return o
}

const (
	runningPod   = `"status": {"phase": "Running", "containerStatuses": [{"name": "worker", "state": {"running": {}}}]}`
	beingDeleted = `"metadata": {"deletionTimestamp": "2027-01-01T00:00:00Z"}, `
)

func TestAPodSaysWhyItEnded(t *testing.T) {
	disrupted := func(reason string) string {
		return `"status": {"conditions": [{"type": "DisruptionTarget", "status": "True", "reason": "` + reason + `", "message": "drained"}]}`
	}
	exited := func(name, state string) string {
		return `"status": {"containerStatuses": [{"name": "` + name + `", "state": {"terminated": ` + state + `}}]}`
	}
	for pod, why := range map[string]string{
		runningPod: "",
		`"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "False", "reason": "NodeNotReady"}]}`: "",
		disrupted("EvictionByEvictionAPI"):                                                        "", // the eviction may yet be called off
		exited("database", `{"exitCode": 1}`):                                                     "",
		beingDeleted + runningPod:                                                                 "its pod was deleted",
		beingDeleted + disrupted("EvictionByEvictionAPI"):                                         "its pod was evicted: drained",
		beingDeleted + disrupted("DeletionByTaintManager"):                                        "its pod lost its node",
		beingDeleted + disrupted("DeletionByPodGC"):                                               "its pod lost its node",
		exited("worker", `{"reason": "OOMKilled"}`):                                               "its pod ran out of memory",
		exited("worker", `{"exitCode": 143}`):                                                     "its container ended with status 143",
		`"status": {"phase": "Failed", "reason": "Evicted", "message": "low on\n\u001b[31mdisk"}`: "its pod was evicted: low on disk",
		`"status": {"phase": "Failed", "reason": "DeadlineExceeded"}`:                             keepOver,
		`"status": {"phase": "Failed", "initContainerStatuses": [{"name": "warm", "state": {"terminated": {"exitCode": 2}}}]}`: "its init container warm ended with status 2",
	} {
		assert.Equal(t, why, whyEnded(objectOf(t, "Pod", pod)), pod)
	}
}

func TestAPodThatIsTakenAwayBeforeItRunsIsNoFaultOfTheSettings(t *testing.T) {
	for pod, cause := range map[string]engine.Cause{
		beingDeleted + `"status": {"phase": "Pending"}`:                                engine.TakenAway,
		`"status": {"phase": "Failed", "reason": "Evicted", "message": "low on disk"}`: engine.TakenAway,
		`"status": {"phase": "Failed", "reason": "NodeLost"}`:                          engine.TakenAway,
		`"status": {"phase": "Failed"}`:                                                engine.Rejected,
	} {
		_, err := new(start).read(objectOf(t, "Pod", pod))
		assert.True(t, hasCause(err, cause), "%s: %v", pod, err)
	}
}

func TestOnlyAJobsFirstPodIsItsContainer(t *testing.T) {
	job := objectOf(t, "Job", `"status": {}`)
	failedOnce := objectOf(t, "Job", `"status": {"failed": 1}`)
	first := objectOf(t, "Pod", `"metadata": {"name": "first", "creationTimestamp": "1", "deletionTimestamp": "3"}, `+runningPod)
	second := objectOf(t, "Pod", `"metadata": {"name": "second", "creationTimestamp": "2", "ownerReferences": [{}]}, `+runningPod)
	orphan := objectOf(t, "Pod", runningPod)
	ended := func(objects ...object) string { return containerAmong(objects, "box").Ended }

	assert.Empty(t, ended(job), "it waits for its pod")
	assert.Empty(t, ended(job, second))
	assert.Empty(t, ended(orphan), "its work can still be collected")
	assert.Equal(t, podDeleted, ended(job, second, first))
	assert.Equal(t, podDeleted, ended(failedOnce, second))
	assert.Equal(t, podDeleted, ended(failedOnce))
	assert.Equal(t, jobDeleted, ended(second))
	assert.Equal(t, jobDeleted, ended())
}
