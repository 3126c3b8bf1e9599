package state

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/internal/errcode"
)

func TestADamagedRecordIsReportedAsDamaged(t *testing.T) {
	const id TaskID = "000-001"
	request := Request{ID: "1", RunID: "run"}
	for name, test := range map[string]struct {
		file string
		use  func(*Store) (any, error)
	}{
		"format":      {"format", func(s *Store) (any, error) { return OpenStore(s.commonDir) }},
		"task":        {taskFile(id, ".json"), func(s *Store) (any, error) { return s.Task(id) }},
		"find task":   {taskFile(id, ".json"), func(s *Store) (any, error) { return s.FindTask("1") }},
		"live tasks":  {taskFile(id, ".json"), func(s *Store) (any, error) { return s.LiveTasks() }},
		"edit task":   {taskFile(id, ".json"), func(s *Store) (any, error) { return s.EditTask(id, func(*Task) {}) }},
		"create task": {taskFile(id, ".json"), func(s *Store) (any, error) { return nil, s.CreateTask(&Task{ID: id}) }},
		"lock holder": {taskFile(id, ".json"), func(s *Store) (any, error) { return s.LockFiles("000-002", "a.txt") }},
		"heartbeat":   {taskFile(id, ".hb"), func(s *Store) (any, error) { return s.Heartbeat(id) }},
		"plan":        {taskFile(id, ".plan"), func(s *Store) (any, error) { return s.Plan(id) }},
		"result":      {taskFile(id, ".result"), func(s *Store) (any, error) { return s.Result(id) }},
		"sprint":      {sprintFile("sprint-001", ".json"), func(s *Store) (any, error) { return s.LatestSprint() }},
		"launch":      {launchFile("job-1"), func(s *Store) (any, error) { return s.Launch("job-1") }},
		"job":         {runFile("run", "job.json"), func(s *Store) (any, error) { return s.Job("run") }},
		"reply":       {replyFile(request), func(s *Store) (any, error) { return s.TakeReply(request) }},
		"landings":    {landingsFile, func(s *Store) (any, error) { return s.Landings() }},
		"counters":    {countersFile, func(s *Store) (any, error) { return s.NextTaskID() }},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := OpenStore(t.TempDir())
			require.NoError(t, err)
			require.NoError(t, s.CreateTask(&Task{ID: id, State: Open}))
			require.NoError(t, s.CreateTask(&Task{ID: "000-002", State: Open}))
			_, err = s.LockFiles(id, "a.txt")
			require.NoError(t, err)
			require.NoError(t, s.MakeDir(filepath.Dir(test.file)))
			require.NoError(t, os.WriteFile(s.Path(test.file), []byte("{"), 0o600))

			_, err = test.use(s)
			require.ErrorIs(t, err, errcode.Damaged)
			require.NotErrorIs(t, err, ErrNotFound)
		})
	}
}
