package wire

import "time"

// Time reads a moment that an agent gives in seconds since 1970. It is zero for
// one that cannot be meant, which no record could hold either.
func Time(seconds int64) time.Time {
	const year9000 = 221_845_392_000
	if seconds <= 0 || seconds > year9000 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}
