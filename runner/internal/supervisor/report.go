package supervisor

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/closing"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/verdict"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/bounded"
)

const maxReportSize = bounded.MiB

// resultFile lies in a folder of its own, the only part of the store that a
// worker needs to write.
func (s *supervisor) resultFile() string {
	return ResultFile(s.store, s.job.RunID)
}

// readReport returns what the worker said of its own work, if anything.
func (s *supervisor) readReport() state.Report {
	report, err := readReport(s.resultFile())
	removeErr := os.RemoveAll(filepath.Dir(s.resultFile())) // nothing in it has been redacted
	s.writes.check("delete the worker's folder", removeErr)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.warn("the worker's result file was not understood: " + err.Error())
	}
	return report
}

// inheritReport makes an earlier report that still stands the run's own, so that the notes are shown with the verdict.
// A run that was cut short keeps to what it wrote, since that is taken to hold for the whole of the next.
func (s *supervisor) inheritReport(run *state.Run) {
	if !run.CutShort() {
		earlier := s.task.Runs[:len(s.task.Runs)-1]
		run.Report = verdict.StandingReport(append(slices.Clone(earlier), *run), run.Tree)
		// A program's exit status is its report.
		if fixed := verdict.FixedReport(earlier, run.Attempt); run.Report.SelfAssessment == "" && fixed.SelfAssessment != "" && s.job.Program.Protocol != "command" {
			run.Report = fixed
		}
	}
}

// reportReminder is what follows a queued reply, if the agent has written a report that the reply may outdate.
func (s *supervisor) reportReminder() string {
	report, _ := readReport(s.resultFile())
	if assessmentIn(report) == (state.Report{}) || s.job.Program.Protocol == "command" {
		return ""
	}
	return closing.AfterReply(WorkersResultFile(s.store, s.task, s.job.RunID))
}

func readReport(path string) (report state.Report, err error) {
	if info, err := os.Lstat(path); err != nil {
		return report, err
	} else if !info.Mode().IsRegular() { // a link could lead out of a confined worker's folder
		return report, bounded.ErrNotRegular
	}
	data, err := bounded.ReadText(os.DirFS(filepath.Dir(path)), filepath.Base(path), maxReportSize)
	if err != nil {
		return report, err
	}
	// A proposal in the wrong form must not cost the assessment.
	var file struct {
		state.Report
		CommitMessage json.RawMessage `json:"commitMessage"`
	}
	err = json.NewDecoder(bytes.NewReader(data)).Decode(&file)
	if err != nil && !errors.Is(err, io.EOF) {
		return state.Report{}, err
	}
	report = file.Report
	var proposalErr error
	if len(file.CommitMessage) > 0 && json.Unmarshal(file.CommitMessage, &report.CommitMessage) != nil {
		proposalErr = errors.New("commitMessage is not a string")
	}

	written := report.SelfAssessment
	claim := state.Verdict(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToUpper(strings.TrimSpace(string(written)))))
	if claim != "" && claim != state.VerdictNoGo && !claim.Passed() {
		report.SelfAssessment = ""
		return report, fmt.Errorf("selfAssessment is %q, not DONE, GO_WITH_TECH_DEBT or NO_GO", written)
	}
	report.SelfAssessment = claim
	return report, proposalErr
}

// assessmentIn returns the part of a result file that bears on the verdict, fit to be stored.
func assessmentIn(written state.Report) state.Report {
	return state.Report{SelfAssessment: written.SelfAssessment, Notes: message.Redacted(written.Notes)}
}

func (s *supervisor) warn(text string) {
	text = message.Redacted(text)
	s.changeRun(func(run *state.Run) { run.Warnings = append(run.Warnings, text) })
	s.Emit(state.EventWarning, state.EventParams{Text: text})
}
