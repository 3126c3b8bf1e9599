// Package style holds the tests that keep this project's source plain to read.
// The linter has no such rules.
package style
