package review

import (
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

// memo is the last answer to one question about a task. Its key is made of
// object ids, so it can be out of date but never wrong.
type memo[T any] struct {
	Key    string `json:"key"`
	Answer T      `json:"answer"`
}

func cached[T any](store *state.Store, id state.TaskID, question string, key []string, work func() (T, error)) (T, error) {
	name := id.Name() + "." + question
	joined := strings.Join(key, " ")
	if last := state.Cached[memo[T]](store, name); last.Key == joined {
		return last.Answer, nil
	}
	answer, err := work()
	if err == nil {
		store.Cache(name, memo[T]{joined, answer})
	}
	return answer, err
}
