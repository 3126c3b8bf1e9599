package kubernetes

import (
	"maps"
	"path"
	"slices"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// markSecrets repeats, under [engine.MaskPrefix], each variable that the template takes from a Secret.
func markSecrets(worker fields) {
	for _, item := range list(worker, "env") {
		variable, _ := item.(fields)
		if source, _ := variable["valueFrom"].(fields); source["secretKeyRef"] != nil {
			worker["env"] = append(list(worker, "env"), withMaskPrefix(variable, "name"))
		}
	}
	for _, item := range list(worker, "envFrom") {
		if source, _ := item.(fields); source["secretRef"] != nil {
			worker["envFrom"] = append(list(worker, "envFrom"), withMaskPrefix(source, "prefix"))
		}
	}
}

func withMaskPrefix(original fields, name string) fields {
	value, _ := original[name].(string)
	marked := maps.Clone(original)
	marked[name] = engine.MaskPrefix + value
	return marked
}

// addTemporaryFolder gives a read-only file system a /tmp, since not every program heeds TMPDIR.
func (t *template) addTemporaryFolder() {
	security, _ := t.worker["securityContext"].(fields)
	isReadOnly, _ := security["readOnlyRootFilesystem"].(bool)
	mounts := list(t.worker, "volumeMounts")
	if !isReadOnly || slices.ContainsFunc(mounts, isAtTemporaryFolder) {
		return
	}
	t.worker["volumeMounts"] = slices.Insert(mounts, 0, any(fields{"name": temporaryVolume, "mountPath": "/tmp"}))
	t.Spec["volumes"] = append(list(t.Spec, "volumes"), fields{"name": temporaryVolume, "emptyDir": fields{}})
}

func isAtTemporaryFolder(item any) bool {
	mount, _ := item.(fields)
	folder, _ := mount["mountPath"].(string)
	return path.Clean(folder) == "/tmp"
}
