package container

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
)

// limitFlags turns a spec's CPU and memory into flags of the run command.
func limitFlags(spec engine.Spec) (flags []string, err error) {
	if spec.CPU != "" {
		cores, ok := quantity(spec.CPU)
		if !ok {
			return nil, badQuantity("cpu", spec.CPU, `"2" or "500m"`)
		}
		flags = append(flags, fmt.Sprintf("--cpus=%.3f", max(cores, 0.001))) // zero would mean no limit
	}
	if spec.Memory != "" {
		bytes, ok := quantity(spec.Memory)
		if !ok {
			return nil, badQuantity("memory", spec.Memory, `"4Gi" or "512Mi"`)
		}
		// The second limit counts memory and swap together. So there is no swap, as in a pod.
		limit := fmt.Sprintf("%.0f", math.Ceil(bytes))
		flags = append(flags, "--memory="+limit, "--memory-swap="+limit)
	}
	return flags, nil
}

// quantity reads a positive number as Kubernetes writes it.
func quantity(text string) (float64, bool) {
	factors := map[string]float64{
		"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15,
		"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40, "Pi": 1 << 50,
	}
	digits := strings.TrimRight(text, "mkKMGTPi")
	number, err := strconv.ParseFloat(digits, 64)
	value := number * factors[text[len(digits):]]
	return value, err == nil && value > 0 && value < math.MaxInt64
}

func badQuantity(key, value, examples string) error {
	return &engine.Problem{
		Cause: engine.Rejected, Message: fmt.Sprintf("the executor's %s is %q, which is not an amount", key, value),
		Hint: "write it as in " + examples,
	}
}
