package pulls

import (
	"context"
	"errors"
	"slices"

	"github.com/git-deckent/git-deckent/internal/forge"
	"github.com/git-deckent/git-deckent/internal/forge/connect"
	"github.com/git-deckent/git-deckent/internal/git/remote"
	"github.com/git-deckent/git-deckent/state"
)

// round reads each pull request once, and shows what is new.
func (s *syncer) round(ctx context.Context) ([]*Report, error) {
	reports, err := s.readAll(ctx)
	if err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err(), s.showDeeds(reports))
	}
	var news []*Report
	for _, report := range reports {
		before := s.reports[report.Branch]
		report.follow(before)
		if report.isNews(before) {
			news = append(news, report)
		}
		s.reports[report.Branch] = report
	}
	if len(news) == 0 {
		return reports, nil
	}
	return reports, s.options.Show(news)
}

// showDeeds shows what a round had done when it was cut short, since no later one would tell.
func (s *syncer) showDeeds(reports []*Report) error {
	done := slices.DeleteFunc(reports, func(report *Report) bool { return !report.tellsOfDeed() })
	if len(done) == 0 {
		return nil
	}
	return s.options.Show(done)
}

func (s *syncer) readAll(ctx context.Context) (reports []*Report, err error) {
	release, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	tasks, err := s.startRound(ctx)
	if err != nil {
		return nil, err
	}
	for len(tasks) > 0 {
		first := destinationOf(tasks[0])
		isThere := func(task *state.Task) bool { return destinationOf(task) == first }
		group := slices.DeleteFunc(slices.Clone(tasks), func(task *state.Task) bool { return !isThere(task) })
		tasks = slices.DeleteFunc(tasks, isThere)
		more, err := s.readDestination(ctx, group)
		if err != nil {
			return reports, err
		}
		reports = append(reports, more...)
	}
	return reports, nil
}

func destinationOf(task *state.Task) destination {
	return destination{target: task.Target, remote: task.PullRequest.Remote}
}

// lock waits for its turn, since what another command leaves undone is still to be done.
func (s *syncer) lock(ctx context.Context) (release func(), err error) {
	if s.options.DryRun {
		return func() {}, nil
	}
	for {
		release, err := Lock(s.runner)
		if !errors.Is(err, state.ErrBusy) || ctx.Err() != nil {
			return release, err
		}
		s.notice(state.Say("waiting for another 'git deckent pr' to finish"))
	}
}

// startRound returns the tasks whose pull requests are to be read.
func (s *syncer) startRound(ctx context.Context) ([]*state.Task, error) {
	settings, err := s.runner.Settings()
	if err != nil {
		return nil, err
	}
	s.maxWorkers = settings.Active().MaxWorkers
	s.maxFixes = settings.MaxFixRetries
	s.running = map[state.TaskID]state.State{}

	tasks, err := s.chooseTasks(ctx)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		task, err := s.runner.Task(ctx, task.ID) // its supervisor may have died
		if err != nil {
			return nil, err
		}
		if task.State.Active() {
			s.running[task.ID] = task.State
		}
	}
	return tasks, nil
}

// chooseTasks takes closed pull requests too, which may be reopened, and merged ones, whose merge may not have been fetched.
func (s *syncer) chooseTasks(ctx context.Context) ([]*state.Task, error) {
	if len(s.names) > 0 {
		return Existing(ctx, s.runner, s.names)
	}
	tasks, err := s.runner.Store.AllTasks()
	return slices.DeleteFunc(tasks, func(task *state.Task) bool {
		return task.PullRequest == nil || task.State == state.Cleaned && task.PullRequest.State != state.PullOpen
	}), err
}

// readDestination reads the pull requests that go to one target through one remote.
func (s *syncer) readDestination(ctx context.Context, tasks []*state.Task) (reports []*Report, err error) {
	p, failure := s.connect(ctx, tasks)
	if failure == nil {
		failure = p.Fetch(ctx)
	}
	branches, err := p.Branches()
	if err != nil {
		return nil, err
	}
	var reader *feedbackReader
	if failure == nil {
		reader = &feedbackReader{forge: p.Forge, notice: s.notice, writers: map[string]bool{}}
	}
	for _, b := range branches {
		report := newReport(b)
		wasOver := isOver(b.Pull())
		err := failure
		if err == nil {
			err = (&visit{syncer: s, publisher: p, reader: reader, branch: b, report: report}).run(ctx)
		}
		if err != nil {
			report.PullRequest = *b.Pull()
		}
		if s.watching && errors.Is(err, forge.ErrUnreachable) {
			err = state.Refuse("%v", err).Because(err).WithHint("the watch goes on, and tries again in each round")
		}
		if err != nil && ctx.Err() == nil {
			report.fail(err)
		}
		if len(s.names) > 0 || !wasOver || !isOver(&report.PullRequest) || report.Waiting != "" || err != nil {
			reports = append(reports, report)
		}
	}
	return reports, nil
}

// connect returns a publisher even if it fails, which can then only list its branches.
func (s *syncer) connect(ctx context.Context, tasks []*state.Task) (p *Publisher, err error) {
	place := destinationOf(tasks[0])
	p = s.publishers[place]
	if p == nil {
		p = &Publisher{Runner: s.runner, Target: place.target, Connection: &connect.Connection{Head: remote.Remote{Name: place.remote}}}
		var connected []*Publisher
		connected, err = Connect(ctx, s.runner, tasks, Options{Remote: place.remote, DryRun: s.options.DryRun})
		if err == nil {
			p = connected[0]
			s.publishers[place] = p
		}
	}
	p.IDs = nil
	for _, task := range tasks {
		p.IDs = append(p.IDs, task.ID)
	}
	return p, err
}

// notice says each thing once, however many rounds find it.
func (s *syncer) notice(messages ...state.Message) {
	for _, message := range messages {
		if !s.noticed[message.String()] {
			s.noticed[message.String()] = true
			s.runner.Notice(message)
		}
	}
}

func isOver(pull *state.PullRequest) bool {
	return pull.State == state.PullMerged || pull.State == state.PullClosed
}

func isOutage(err error) bool {
	return errors.Is(err, forge.ErrUnreachable) || errors.Is(err, forge.ErrRateLimited)
}
