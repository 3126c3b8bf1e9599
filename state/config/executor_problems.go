package config

import (
	"errors"
	"fmt"
	"regexp"
)

const maxExecutorName = 63

// executorKeyKinds has the keys that only one kind of executor takes.
var executorKeyKinds = []struct{ key, kind string }{
	{"context", kubernetesKind},
	{"namespace", kubernetesKind},
	{"template", kubernetesKind},
	{"program", containerKind},
	{"options", containerKind},
}

func checkExecutorName(name string) error {
	if name == LocalExecutor || len(name) > maxExecutorName || !agentNamePattern.MatchString(name) {
		return errors.New(`an executor's name is up to 63 letters, digits, "-" and "_", and is not "local"`)
	}
	return nil
}

// executorProblems finds what no single layer shows. A key that is still missing is no
// problem here, since 'config set' writes one key at a time; [Executor.Problem] tells of it.
func (c *Config) executorProblems() []problem {
	var problems []problem
	report := func(key string, err error) {
		problems = append(problems, problem{c.origins[key].source, key, err.Error()})
	}
	if _, err := pick(c.Executor, c.ExecutorChoices()); err != nil && c.Executor != "" {
		report("executor", err)
	}
	for _, name := range c.executorNames() {
		prefix := "executors." + name + "."
		for _, only := range executorKeyKinds {
			if key := prefix + only.key; c.isOfOtherKind(key) && !isEmpty(c.get(splitKey(key))) {
				report(key, fmt.Errorf("is only for an executor of the kind %q", only.kind))
			}
		}
		if err := c.Executors[name].checkSecrets(); err != nil {
			report(prefix+"secrets", err)
		}
	}
	return problems
}

// isOfOtherKind reports whether a dotted key belongs to an executor whose kind does not take it.
func (c *Config) isOfOtherKind(key string) bool {
	p := splitKey(key)
	for _, only := range executorKeyKinds {
		if len(p) == 3 && p[0] == "executors" && p[2] == only.key {
			kind := c.Executors[p[1]].Kind
			return kind != "" && kind != only.kind
		}
	}
	return false
}

func isEmpty(value any) bool {
	items, isList := value.([]string)
	return value == "" || isList && len(items) == 0
}

// checkSecrets does not quote an item, which may be a secret that was pasted in place of its name.
func (e Executor) checkSecrets() error {
	variable := regexp.MustCompile(`^[A-Za-z_]\w{0,252}$`)
	secret := regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$`)
	for i, name := range e.Secrets {
		switch {
		case e.Kind == containerKind && !variable.MatchString(name):
			return fmt.Errorf("item %d: must be the name of an environment variable, with no value", i+1)
		case e.Kind == kubernetesKind && !secret.MatchString(name):
			return fmt.Errorf(`item %d: must be the name of a Kubernetes Secret, such as "model-keys"`, i+1)
		case !variable.MatchString(name) && !secret.MatchString(name):
			return fmt.Errorf("item %d: must be the name of a secret, and not its value", i+1)
		}
	}
	return nil
}
