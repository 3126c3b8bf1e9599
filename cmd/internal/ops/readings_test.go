package ops

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestClientsShareAReadingThatBeganAfterTheyAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		last := new(reading[int])
		made := 0
		ask := func(ctx context.Context, want int) {
			got, err := last.next(ctx, func(context.Context) (int, error) {
				made++
				time.Sleep(time.Second)
				return made, nil
			})
			assert.NoError(t, err)
			assert.Equal(t, want, got)
		}
		go ask(t.Context(), 1)
		synctest.Wait()
		leaving, leave := context.WithTimeout(t.Context(), 1500*time.Millisecond)
		defer leave()
		go ask(leaving, 2) // it leaves halfway, so nobody else gets its reading
		synctest.Wait()
		for range 50 {
			go ask(t.Context(), 3)
		}
		time.Sleep(time.Hour)
		synctest.Wait()
		ask(t.Context(), 4)
	})
}
