package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// maxExecutorItems bounds the lists that go into a manifest or a command line.
const maxExecutorItems = 100

var executorName = kind{
	typed: agentName.typed,
	check: func(value any) (any, error) {
		if _, isTable := value.(table); isTable {
			return nil, errors.New("must be the name of an executor; define one under [executors.NAME]")
		}
		return agentName.check(value)
	},
}

var imageName = matching(`^[A-Za-z0-9\[][!-~]{0,511}$`, func(s string) error {
	return fmt.Errorf(`%q must be the name of an image, such as "example/dev:1"`, s)
})

var namespaceName = matching(`^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$`, func(s string) error {
	return fmt.Errorf(`%q must be the name of a namespace: up to 63 small letters, digits and "-"`, s)
})

var cpuAmount = amount(`^(\d{1,4}(\.\d{1,3})?|\d{1,7}m)$`, func(s string) error {
	return fmt.Errorf(`%q must be a number of cores above zero, such as "2", "0.5" or "500m"`, s)
})

// memoryAmount refuses docker's "512m", which Kubernetes would read as half a byte.
var memoryAmount = amount(`^\d{1,9}(\.\d{1,3})?(Ki|Mi|Gi|k|M|G)$`, func(s string) error {
	return fmt.Errorf(`%q must be an amount above zero with a unit as Kubernetes writes it, such as "512Mi" or "4Gi"`, s)
})

// enoughMemory refuses a slip such as "4Mi" for "4Gi". With so little, a container stalls instead of failing.
var enoughMemory = kind{typed: memoryAmount.typed, check: func(value any) (any, error) {
	checked, err := memoryAmount.check(value)
	s, _ := checked.(string)
	if err != nil || s == "" {
		return checked, err
	}
	digits := strings.TrimRight(s, "KMGki")
	number, _ := strconv.ParseFloat(digits, 64)
	units := map[string]float64{"k": 1e3, "M": 1e6, "G": 1e9, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30}
	if number*units[s[len(digits):]] < 32<<20 {
		return nil, fmt.Errorf(`%q is too little to start in; the least is "32Mi"`, s)
	}
	return checked, nil
}}

// matching is text that fits a pattern, or is empty to take back a weaker layer's value.
// The pattern is compiled on use, so that a start without executors does not pay for it.
func matching(pattern string, refuse func(string) error) kind {
	return stringKind(func(s string) (string, error) {
		s = strings.TrimSpace(s)
		if s != "" && !regexp.MustCompile(pattern).MatchString(s) {
			return "", refuse(s)
		}
		return s, nil
	})
}

// amount is [matching] for a quantity above zero, which may be written without quotes.
func amount(pattern string, refuse func(string) error) kind {
	quoted := matching(pattern, refuse)
	return kind{typed: quoted.typed, check: func(value any) (any, error) {
		if n, isNumber := value.(json.Number); isNumber {
			value = n.String()
		}
		checked, err := quoted.check(value)
		if s, _ := checked.(string); s != "" && !strings.ContainsAny(s, "123456789") {
			return nil, refuse(s)
		}
		return checked, err
	}}
}

// keepTime becomes a whole number of seconds, in which zero would mean no limit.
var keepTime = kind{
	typed: duration.typed,
	check: func(value any) (any, error) {
		checked, err := duration.check(value)
		if d, ok := checked.(Duration); ok && (d < Duration(time.Second) || d > Duration(365*24*time.Hour)) {
			return nil, errors.New("must be from a second to a year")
		}
		return checked, err
	},
}

// engineOptions are words of a command line, which no shell will split.
var engineOptions = kind{
	typed: argv.typed,
	check: func(value any) (any, error) {
		checked, err := checkList(value, line)
		words, _ := checked.([]string)
		for i, word := range words {
			// The engine would take a first word that is no option for the image.
			if i == 0 && !strings.HasPrefix(word, "-") || isOptionWithSpace(word) {
				return nil, fmt.Errorf(`item %d: must be one option, such as "--network=none"`, i+1)
			}
		}
		return checked, err
	},
}

func isOptionWithSpace(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.HasPrefix(name, "-") && strings.Contains(name, " ")
}

func orEmpty(k kind) kind {
	return stringKind(func(s string) (any, error) {
		if strings.TrimSpace(s) == "" {
			return "", nil
		}
		return k.check(s)
	})
}

func atMost(limit int, k kind) kind {
	return kind{typed: k.typed, check: func(value any) (any, error) {
		if items, _ := value.([]any); len(items) > limit {
			return nil, fmt.Errorf("must have at most %d items", limit)
		}
		return k.check(value)
	}}
}
