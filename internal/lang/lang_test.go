package lang

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/config"
)

func TestTranslate(t *testing.T) {
	say := func(language, format string, args ...any) string {
		return For(language).say(state.Say(format, args...))
	}
	assert.Equal(t, "removed comment 2 of task 7", say("en", "removed comment %d of task %s", 2, "7"))
	assert.Equal(t, "7 görevinin 2 numaralı yorumu silindi", say("tr", "removed comment %d of task %s", 2, "7"))
	assert.Equal(t, "a new message, 3", say("tr", "a new message, %d", 3))

	assert.Equal(t, "görev 7: no changes", say("tr", "task %s: %s", "7", "no changes"), "a title is the user's text")
	assert.Equal(t, "  - değişiklik yok", say("tr", "  - %v", "no changes"))
	assert.Equal(t, "7 dışarıda bırakıldı: değişiklik yok", say("tr", "left out %s: %s", "7", "no changes"), "the translation has %%v")

	refusal := state.Refuse("there is no task %s", "two words")
	assert.Equal(t, "two words diye bir görev yok", say("tr", "%v", refusal))
	assert.Equal(t, "7 görevi oluşturulamadı: a.json yazılamadı: disk full",
		say("tr", "%v", fmt.Errorf("create task 7: %w", fmt.Errorf("write a.json: %w", errors.New("disk full")))))
}

func TestRetell(t *testing.T) {
	for english, turkish := range map[string]string{
		"check test failed":                                             "test denetimi başarısız",
		"check test failed, as it does on the base":                     "test denetimi başarısız; tabanda da öyle",
		"outside the scope: a.go; check test failed":                    "kapsam dışı: a.go; test denetimi başarısız",
		"outside the scope: no changes":                                 "kapsam dışı: no changes",
		"coverage is 12.5%, under 90%":                                  "test kapsaması %12.5; %90 eşiğinin altında",
		"codex failed: exit status 3":                                   "codex başarısız oldu: çıkış kodu 3",
		"2 problems:\n  line 3: task 1 has no title\n":                  "2 sorun var:\n  satır 3: 1. görevin başlığı yok\n",
		`mode: "x" is not allowed; use one of a, b (did you mean "a"?)`: `mode: "x" kullanılamaz; şunlardan birini kullanın: a, b (şunu mu demek istediniz: "a"?)`,
		"deckent.toml: colour: unknown key":                             "deckent.toml: colour: bilinmeyen anahtar",
	} {
		assert.Equal(t, turkish, For("tr").Retell(english))
		assert.Equal(t, english, For("en").Retell(english))
	}
	for _, foreign := range []string{"", "fatal: main is ambiguous", "the last thing that we tried started", "100%d sure %!"} {
		assert.Equal(t, foreign, For("tr").Retell(foreign))
	}
}

func TestCommandsToTrustAreShownAsTheyAre(t *testing.T) {
	err := &config.UntrustedError{Items: []string{"checks.a = echo: no changes; no changes", "no changes"}}
	assert.Equal(t, "bu projenin komutları yeni ya da değişmiş ve henüz kabul edilmedi:\n  checks.a = echo: no changes; no changes\n  no changes",
		For("tr").explain(err))
}

// Every entry is printed with values of its verbs' types, as a direct message and from a record.
func TestEveryEntryPrints(t *testing.T) {
	c := For("tr")
	for english := range c.entries {
		_, verbs := split(english)
		var args []any
		for _, v := range verbs {
			for len(args) <= v.arg {
				args = append(args, nil)
			}
			switch v.spec[len(v.spec)-1] {
			case 'd':
				args[v.arg] = v.arg + 2
			case 'f', 'g':
				args[v.arg] = 1.5
			case 'w':
				args[v.arg] = errors.New("x")
			default:
				args[v.arg] = fmt.Sprint("x", v.arg)
			}
		}
		assert.NotContains(t, c.say(state.Say(english, args...)), "%!", english)
		assert.NotContains(t, c.Retell(fmt.Errorf(english, args...).Error()), "%!", english)
	}
}

func TestUpper(t *testing.T) {
	assert.Equal(t, "İ", For("tr").Upper("i"))
	assert.Equal(t, "I", For("en").Upper("i"))
}

func TestParseNamesABadLine(t *testing.T) {
	for text, problem := range map[string]string{
		"\"a\"\nb\n":                    "line 2 is not a quoted string",
		"\"a\"\n\"b\"\n\"a\"\n\"c\"\n":  "line 3 repeats a message",
		"\"a\"\r\n\"b\"\r\n\r\n\"c\"\n": "the last message has no second line",
	} {
		_, err := parse(text)
		assert.EqualError(t, err, problem)
	}
}

// BenchmarkParse is what a start in Turkish pays, and one in English does not.
func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		_, _ = parse(turkishText)
	}
}
