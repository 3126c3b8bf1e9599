//go:build linux

package speed

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

var pairs = flag.Int("pairs", 9, "how many times to run each side of a comparison")

// side is one way to do a piece of work. Only its script is timed.
type side struct {
	in      *project
	prepare func()
	script  string
	check   func(output string)
}

// sample is what one run cost.
type sample struct {
	wall time.Duration
	// background is the CPU time of the processes that outlived the command.
	background time.Duration
	peakBytes  int64
}

func (s side) run(b *testing.B) sample {
	if s.prepare != nil {
		s.prepare()
	}
	reap(b)
	unix.Sync() // so that nobody pays for what was written before
	output, err := os.Create(filepath.Join(s.in.home, "output"))
	require.NoError(b, err)
	defer output.Close()
	var stderr strings.Builder
	cmd := s.in.command(s.script)
	cmd.Stdout = output
	cmd.Stderr = &stderr

	start := time.Now()
	err = cmd.Run()
	cost := sample{wall: time.Since(start)}
	require.NoError(b, err, "%s\n%s", s.script, &stderr)
	cost.peakBytes = cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	cost.background = reap(b)

	// A child starts with this process's peak of memory, so that must stay low.
	s.check(s.in.sh(`head -c 1000000 "$HOME/output"`))
	return cost
}

// reap waits for every process that a command left behind, and adds up their CPU time.
func reap(b *testing.B) (cpu time.Duration) {
	for {
		var usage unix.Rusage
		_, err := unix.Wait4(-1, nil, 0, &usage)
		if errors.Is(err, unix.ECHILD) {
			return cpu
		} else if !errors.Is(err, unix.EINTR) {
			require.NoError(b, err)
			cpu += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
}

// alternate runs the two sides in pairs, each going first in every other one.
func alternate(b *testing.B, count int, one, other side) (ones, others []sample) {
	for b.Loop() {
		for i := range count {
			if i%2 == 1 {
				others = append(others, other.run(b))
			}
			ones = append(ones, one.run(b))
			if i%2 == 0 {
				others = append(others, other.run(b))
			}
		}
	}
	b.ReportMetric(0, "ns/op") // which would count the preparation
	return ones, others
}

// compare reports the median of the pairs' ratios, with the lowest and the highest.
func compare(b *testing.B, count int, one, other side) (ones, others []sample) {
	ones, others = alternate(b, count, one, other)
	ratios := make([]float64, len(ones))
	for i := range ratios {
		ratios[i] = float64(ones[i].wall) / float64(others[i].wall)
	}
	b.ReportMetric(median(ratios, func(ratio float64) float64 { return ratio }), "ratio")
	b.ReportMetric(slices.Min(ratios), "ratio-low")
	b.ReportMetric(slices.Max(ratios), "ratio-high")
	b.ReportMetric(median(ones, wallMs), "ms")
	b.ReportMetric(median(others, wallMs), "ms-against")
	b.ReportMetric(median(ones, func(s sample) float64 { return s.background.Seconds() * 1000 }), "background-cpu-ms")
	return ones, others
}

func wallMs(s sample) float64 { return s.wall.Seconds() * 1000 }

func median[T any](items []T, value func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
