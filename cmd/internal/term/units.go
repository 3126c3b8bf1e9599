package term

import (
	"fmt"
	"time"
)

// Duration formats d with the precision that a person wants: "20ms", "0.4s", "12s", "3m 30s", "1h 5m".
func Duration(d time.Duration) string {
	switch {
	case d > 0 && d < time.Second/10:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < 10*time.Second:
		return fmt.Sprintf("%gs", float64(max(d, 0).Round(time.Second/10).Milliseconds())/1000)
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm %ds", d/time.Minute, d%time.Minute/time.Second)
	default:
		return fmt.Sprintf("%dh %dm", d/time.Hour, d%time.Hour/time.Minute)
	}
}

// Milliseconds is [Duration], for a time as a record holds it.
func Milliseconds(n int64) string { return Duration(time.Duration(n) * time.Millisecond) }

// Bytes formats a size in binary units, as in "1.5 MiB".
func Bytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size := float64(n) / 1024
	unit := 0
	for size >= 1023.95 { // would round to 1024.0
		size /= 1024
		unit++
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMGTPE"[unit])
}
