//go:build !linux

package proc

func becomeReaper() bool { return false }

func reapOrphans() {}
