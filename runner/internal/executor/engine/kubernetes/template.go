package kubernetes

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

// fields is a part of a manifest. It is no struct, because a template may have any field that the cluster knows.
type fields = map[string]any

// template is a pod's template, with our container apart from the others.
type template struct {
	Metadata struct {
		Labels, Annotations map[string]string
	}
	Spec   fields
	worker fields
	others []any
}

// readTemplate reads a pod's template, a Pod, a PodTemplate, a Job or a pod's bare spec, in YAML or JSON.
func readTemplate(text []byte) (*template, error) {
	document, err := readDocument(text)
	if err != nil {
		return nil, err
	}
	switch kind := document["kind"]; kind {
	case nil, "Pod":
	case "PodTemplate":
		document = part(document, "template")
	case "Job":
		document = part(part(document, "spec"), "template")
	default:
		return nil, fmt.Errorf("it describes a %v, and no pod", kind)
	}
	if document["spec"] == nil && document["metadata"] == nil {
		document = fields{"spec": document}
	}
	for _, name := range slices.Sorted(maps.Keys(document)) {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, name) {
			return nil, fmt.Errorf("%s belongs under spec or metadata", name)
		}
	}

	t := &template{}
	if err := convert(document, t); err != nil {
		return nil, err
	}
	if t.Spec == nil {
		t.Spec = fields{}
	}
	if err := refusePrivileges(t.Spec); err != nil {
		return nil, err
	}
	return t, t.findWorker()
}

func readDocument(text []byte) (fields, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var document fields
	if json.Unmarshal(text, &document) == nil { // YAML lacks some of JSON's escapes
		return document, nil
	}
	document = nil
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var next fields
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF):
			return document, nil
		case err != nil:
			return nil, err
		case next != nil && document != nil:
			return nil, errors.New("it holds more than one document")
		case next != nil:
			document = next
		}
	}
}

// findWorker takes the container with our name for ours, or else the only one.
func (t *template) findWorker() error {
	containers := list(t.Spec, "containers")
	for _, container := range containers {
		named, _ := container.(fields)
		if t.worker == nil && (named["name"] == containerName || len(containers) == 1) {
			t.worker = named
		} else {
			t.others = append(t.others, container)
		}
	}
	if t.worker == nil && len(containers) > 1 {
		return fmt.Errorf("none of its containers is named %s", containerName)
	}
	if t.worker == nil {
		t.worker = fields{}
	}
	return nil
}

// convert copies a part of a manifest into a struct, and names a field of the wrong type.
func convert(from fields, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return errors.New("it has a key that is no text, or a number that is none")
	}
	err = json.Unmarshal(data, to)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot hold this %s", wrong.Field, wrong.Value)
	}
	return err
}

// part returns the fields under a name, and adds them if there are none.
func part(parent fields, name string) fields {
	child, _ := parent[name].(fields)
	if child == nil {
		child = fields{}
		parent[name] = child
	}
	return child
}

func list(parent fields, name string) []any {
	items, _ := parent[name].([]any)
	return items
}

// setDefault sets a field unless the template has.
func setDefault(parent fields, name string, value any) {
	if parent[name] == nil {
		parent[name] = value
	}
}
