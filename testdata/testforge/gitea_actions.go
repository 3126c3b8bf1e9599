package testforge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// actionsRunner speaks the protocol of a runner of Gitea's Actions, and runs nothing.
type actionsRunner struct {
	url         string
	UUID, Token string
}

type runnerLine struct {
	Time    time.Time `json:"time"`
	Content string    `json:"content"`
}

type runnerTask struct {
	ID     string `json:"id"`
	Result string `json:"result,omitempty"`
}

// runnerRequest has the fields of all the protocol's requests.
type runnerRequest struct {
	Name   string       `json:"name,omitempty"`
	Token  string       `json:"token,omitempty"`
	Labels []string     `json:"labels,omitempty"`
	TaskID string       `json:"taskId,omitempty"`
	Rows   []runnerLine `json:"rows,omitempty"`
	NoMore bool         `json:"noMore,omitempty"`
	State  *runnerTask  `json:"state,omitempty"`
}

// FailJob waits for a job of Actions that runs on "scripted", and fails it with the log.
func (g *Gitea) FailJob(log ...string) error {
	runner, err := g.registerRunner()
	if err != nil {
		return err
	}
	var fetched struct{ Task runnerTask }
	err = retry(func() error {
		if err := runner.call("FetchTask", runnerRequest{}, &fetched); err != nil {
			return fmt.Errorf("%w: %w", errFinal, err)
		}
		if fetched.Task.ID == "" {
			return errors.New("no job waits")
		}
		return nil
	})
	if err != nil {
		return err
	}

	update := runnerRequest{TaskID: fetched.Task.ID, NoMore: true}
	for _, line := range log {
		update.Rows = append(update.Rows, runnerLine{time.Now(), line})
	}
	if err := runner.call("UpdateLog", update, &struct{}{}); err != nil {
		return err
	}
	return runner.call("UpdateTask", runnerRequest{State: &runnerTask{fetched.Task.ID, "RESULT_FAILURE"}}, &struct{}{})
}

func (g *Gitea) registerRunner() (*actionsRunner, error) {
	registration, _, err := g.As(Owner).CreateRepoActionRunnerRegistrationToken(g.Owner, g.Repo)
	if err != nil {
		return nil, err
	}
	runner := &actionsRunner{url: g.url + "/api/actions/runner.v1.RunnerService/"}
	request := runnerRequest{Name: "scripted", Token: registration.Token, Labels: []string{"scripted"}}
	return runner, runner.call("Register", request, &struct{ Runner *actionsRunner }{runner})
}

func (r *actionsRunner) call(method string, message runnerRequest, answer any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, r.url+method, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Runner-Uuid", r.UUID)
	request.Header.Set("X-Runner-Token", r.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", method, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}
