package proc

import (
	"os"
	"slices"
)

// noSession is the session of a Windows process outside our jobs. It cannot be
// zero: in a Linux container, that is any session begun outside the container.
const noSession = -1

// entry is one row of the system's process table.
type entry struct {
	ID
	parent, group, session int
	zombie                 bool
}

// table is the system's processes by pid.
type table map[int]entry

func (t table) parentOf(e entry) (entry, bool) {
	parent, ok := t[e.parent]
	// Windows keeps a dead parent's pid, which a younger process may have by now.
	return parent, ok && parent.PID != e.PID && parent.Started <= e.Started
}

// ancestry returns pid and the pids of its ancestors.
func (t table) ancestry(pid int) map[int]bool {
	line := map[int]bool{}
	for e, ok := t[pid]; ok && !line[e.PID]; e, ok = t.parentOf(e) {
		line[e.PID] = true
	}
	return line
}

// inSession returns the live processes in the session that leader made.
func inSession(t table, leader ID) []entry {
	if now, ok := t[leader.PID]; ok && now.ID != leader {
		return nil // a pid is reused only after its session has emptied
	}
	var found []entry
	for _, e := range t {
		if e.session == leader.PID && !e.zombie && e.Started >= leader.Started {
			found = append(found, e)
		}
	}
	return found
}

// search finds the members of a family. It remembers them from one table to the
// next, since ending a parent destroys the evidence against its children.
type search struct {
	known    map[ID]bool
	sessions map[ID]bool // by leader

	// isStranger overrules all evidence; isMember is evidence besides kinship.
	isStranger, isMember func(entry) bool
}

func newSearch() *search {
	never := func(entry) bool { return false }
	return &search{known: map[ID]bool{}, sessions: map[ID]bool{}, isStranger: never, isMember: never}
}

// find returns the live members, never the caller or its ancestors.
func (s *search) find(t table) []entry {
	self := os.Getpid()
	var members []entry
	seen := map[int]bool{self: true}
	add := func(e entry) {
		if !seen[e.PID] && !e.zombie && !s.isStranger(e) {
			seen[e.PID] = true
			members = append(members, e)
		}
	}

	offspring := map[int][]entry{}
	for _, e := range t {
		if parent, ok := t.parentOf(e); ok {
			offspring[parent.PID] = append(offspring[parent.PID], e)
		}
		if !e.zombie && !s.isStranger(e) && (s.known[e.ID] || s.isMember(e)) {
			add(e)
		}
	}
	addSession := func(leader ID) {
		s.sessions[leader] = true
		for _, e := range inSession(t, leader) {
			add(e)
		}
	}
	for leader := range s.sessions {
		addSession(leader)
	}
	for i := 0; i < len(members); i++ {
		e := members[i]
		s.known[e.ID] = true
		for _, child := range offspring[e.PID] {
			add(child)
		}
		// A recorded leader may be long dead and its number reused, so its
		// session counts only once a member is seen in it.
		if leader, ok := s.knownLeader(e.session); ok && !s.sessions[leader] {
			addSession(leader)
		}
	}

	spared := t.ancestry(self)
	return slices.DeleteFunc(members, func(e entry) bool { return spared[e.PID] })
}

func (s *search) knownLeader(session int) (ID, bool) {
	for id := range s.known {
		if session > 0 && id.PID == session {
			return id, true
		}
	}
	return ID{}, false
}

func hasMarker(pid int, marker string) bool {
	return marker != "" && slices.Contains(readEnviron(pid), marker)
}
