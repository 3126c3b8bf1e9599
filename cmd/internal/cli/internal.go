package cli

import (
	"github.com/git-deckent/git-deckent/runner"
)

// internalCommand holds the entry points of the processes that we start ourselves.
func internalCommand() command {
	detached := func(name string, work func(s *session, id string, takenOver func()) error) command {
		return command{name: name, args: "ID", least: 1, most: 1, run: func(s *session) error {
			return runner.Detached(func(takenOver func()) error { return work(s, s.args[0], takenOver) })
		}}
	}
	return command{name: "internal", hidden: true, subcommands: []command{
		{name: "confine", args: "PATH... -- COMMAND...", most: many, takesCommand: true, run: func(s *session) error {
			return runner.Confine(s.args, s.program)
		}},
		windowCommand(),
		{name: "delete-waste", run: func(s *session) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			return r.DeleteWaste()
		}},
		detached("supervise", func(s *session, id string, takenOver func()) error {
			r, err := s.open()
			if err != nil {
				return err
			}
			return r.Supervise(s.ctx, id, takenOver)
		}),
		detached("sprint", func(s *session, id string, takenOver func()) error {
			b, err := s.brain()
			if err != nil {
				return err
			}
			return b.Conduct(s.ctx, id, takenOver)
		}),
	}}
}
