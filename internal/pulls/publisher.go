package pulls

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-deckent/git-deckent/internal/forge/connect"
	"github.com/git-deckent/git-deckent/runner"
	"github.com/git-deckent/git-deckent/state"
)

// Options says how tasks are to be published.
type Options struct {
	// Remote is where new branches are pushed. Empty means where git would push the target.
	Remote string
	// Single makes one pull request for all of the tasks, and Draft makes new ones drafts.
	Single, Draft bool
	// Squash is as in [runner.LandOptions].
	Squash bool
	// Force is as in [runner.LandOptions]. It also pushes what looks like a credential.
	Force bool
	// Again opens a new pull request in place of one that is closed, or whose branch is lost.
	Again bool
	// Message is as in [runner.LandOptions]. Its subject is the title of a new pull request.
	Message string
	// DryRun asks the remote and the forge, and writes nothing.
	DryRun bool
	// Progress, if set, is told of each step that may take a while.
	Progress func(state.Message)
}

// Publisher works on the pull requests of one target, with branches on one remote. Its caller holds the [Lock].
type Publisher struct {
	Runner *runner.Runner
	*connect.Connection
	Target string
	// IDs are the tasks for which it was made.
	IDs []state.TaskID

	options Options
	// tips says where each branch of Head stands, as far as is known since the last [Publisher.Fetch].
	tips map[string]string
	// fresh has the branches that have been read since then.
	fresh map[string]bool
	// asked has the tasks whose present work the user has asked to publish.
	asked []state.TaskID
	// failed has those of them that could not be published.
	failed []state.TaskID
	// pretended and planned have what a dry run would have recorded and landed.
	pretended map[state.TaskID]*state.PullRequest
	planned   []*runner.Landing
}

// Lock takes the one lock for whatever pushes, or changes a pull request.
func Lock(r *runner.Runner) (release func(), err error) {
	lock, err := r.Store.TryLock("pr", 2*time.Second)
	if errors.Is(err, state.ErrBusy) {
		return nil, state.Refuse("another 'git deckent pr' is under way").Because(err).WithHint("try again when it has ended")
	} else if err != nil {
		return nil, err
	}
	return lock.Release, nil
}

// Connect returns a publisher for each target and remote of the tasks.
func Connect(ctx context.Context, r *runner.Runner, tasks []*state.Task, options Options) (publishers []*Publisher, err error) {
	if err := r.OutsideRun("pr"); err != nil {
		return nil, err
	}
	// Redaction learns the environment's secrets at its first use, which must come before the tokens are taken out.
	runner.Redacted("")
	for _, task := range tasks {
		remote, err := remoteOf(task, tasks, options.Remote)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(publishers, func(p *Publisher) bool { return p.Target == task.Target && p.options.Remote == remote })
		if i >= 0 {
			publishers[i].IDs = append(publishers[i].IDs, task.ID)
			continue
		}
		p := &Publisher{
			Runner: r, Target: task.Target, IDs: []state.TaskID{task.ID}, options: options,
			fresh: map[string]bool{}, pretended: map[state.TaskID]*state.PullRequest{},
		}
		p.options.Remote = remote
		if err := p.connect(ctx); err != nil {
			return nil, err
		}
		publishers = append(publishers, p)
	}
	return publishers, nil
}

// remoteOf keeps a pull request on its remote. A new one goes where the user says, or else joins the others.
func remoteOf(task *state.Task, all []*state.Task, named string) (string, error) {
	if pull := task.PullRequest; isActive(pull) && named != "" && named != pull.Remote {
		return "", state.Refuse("task %s has been pushed to %s, and its pull request cannot move to another remote", task.ID, pull.Remote).
			WithHint("leave out --remote")
	} else if isActive(pull) || pull != nil && named == "" {
		return pull.Remote, nil
	}
	for _, other := range all {
		if other.PullRequest != nil && other.Target == task.Target {
			return cmp.Or(named, other.PullRequest.Remote), nil
		}
	}
	return named, nil
}

func (p *Publisher) connect(ctx context.Context) error {
	r := p.Runner
	settings, err := r.Settings()
	if err != nil {
		return err
	}
	notice := func(message state.Message) { r.Notice(message) }
	p.Connection, err = connect.Open(ctx, connect.Request{Repo: r.Repo, Target: p.Target, Remote: p.options.Remote, Kind: settings.ForgeKind, Notice: notice})
	if err != nil {
		return err
	}
	return p.RequireUpstream()
}

// dir is where the user would type "git push".
func (p *Publisher) dir() string { return cmp.Or(p.Runner.Home, p.Runner.Repo.CommonDir) }

func (p *Publisher) isFork() bool { return p.Place.Head != p.Place.Base }

func (p *Publisher) progress(format string, args ...any) {
	if p.options.Progress != nil {
		p.options.Progress(state.Say(format, args...))
	}
}
