//go:build !linux

package worktree

// inUse says yes, since there is no cheap way to ask here. Only "warm" makes spares.
func inUse(string) bool { return true }
