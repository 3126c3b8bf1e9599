package supervisor

// relay serves what a confined worker has asked for through its own folder.
func (s *supervisor) relay() {}
