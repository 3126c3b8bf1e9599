// Package speed holds the benchmarks that time the built program against plain
// git. They need Linux. docs/performance.md gives the method and the figures.
//
//	go test ./cmd/internal/speed -bench . -timeout 2h
package speed
