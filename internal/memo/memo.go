// Package memo remembers the last answer to a question about a task, in the store's cache.
package memo

import (
	"strings"

	"github.com/git-deckent/git-deckent/state"
)

type entry[T any] struct {
	Key    string `json:"key"`
	Answer T      `json:"answer"`
}

// Answer calls work unless the question was last asked with the same key. A key
// is made of object ids, so that an answer can be out of date but never wrong.
func Answer[T any](store *state.Store, id state.TaskID, question string, key []string, work func() (T, error)) (T, error) {
	name := id.Name() + "." + question
	joined := strings.Join(key, " ")
	if last := state.Cached[entry[T]](store, name); last.Key == joined {
		return last.Answer, nil
	}
	answer, err := work()
	if err == nil {
		store.Cache(name, entry[T]{joined, answer})
	}
	return answer, err
}
