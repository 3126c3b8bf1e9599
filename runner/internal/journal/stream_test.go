package journal

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/state"
)

const (
	body  = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	token = "ghp_" + body
	key   = "-----BEGIN " + "PRIVATE KEY-----\n" + body + "\n" + body + "\nAb==\n-----END " + "PRIVATE KEY-----"
)

// feed writes the text in chunks of the given sizes, over and over.
func feed(text string, sizes ...int) (events []string, tail string) {
	stream := NewStream("stdout", func(_ state.EventType, p state.EventParams) { events = append(events, p.Text) })
	for i := 0; text != ""; i++ {
		n := min(len(text), sizes[i%len(sizes)])
		_, _ = stream.Write([]byte(text[:n]))
		text = text[n:]
	}
	tail = stream.Flush()
	return events, tail
}

func TestSecretsThatArriveByteByByteAreHidden(t *testing.T) {
	events, tail := feed("a "+token+" b\n"+key+"\nPASSWORD=last", 1)
	assert.Equal(t, []string{"a [REDACTED] b\n", "[REDACTED]\n", "PASSWORD=[REDACTED]"}, events)
	assert.Equal(t, strings.Join(events, ""), tail)
}

func TestSecretsAtTheCutOfALongLineAreHidden(t *testing.T) {
	for secret, want := range map[string]string{
		token:                               "[REDACTED]",
		`"password": "two words"`:           `"password": "[REDACTED]"`,
		strings.ReplaceAll(key, "\n", `\n`): "[REDACTED]",
	} {
		for _, edge := range []int{longestLine - lookAhead, longestLine} {
			for before := 0; before <= len(secret); before += 3 {
				left := strings.Repeat(".", edge-before)
				right := strings.Repeat("é", longestLine/2)
				events, tail := feed(left+secret+right, 4096)
				require.True(t, strings.Join(events, "") == left+want+right, "%s, %d bytes before %d", secret, before, edge)
				for _, text := range append(events, tail) {
					require.True(t, utf8.ValidString(text))
				}
			}
		}
	}
}

func TestASecretLongerThanALineIsHidden(t *testing.T) {
	events, _ := feed("x TOKEN="+strings.Repeat(body, longestLine)+"\nnext\n", 4096)
	assert.Equal(t, "x TOKEN=[REDACTED]\nnext\n", strings.Join(events, ""))
}

func TestTheTailIsWholeLines(t *testing.T) {
	_, tail := feed(strings.Repeat("123456\n", tailSize), 1000)
	assert.Equal(t, strings.Repeat("123456\n", tailSize/7-1)+"123456", tail)
}

func FuzzChunkingChangesNothing(f *testing.F) {
	f.Add("a "+token+"\n"+key+"\nb", uint16(0), []byte{1})
	f.Add("é password: \"a b\"\r\n"+key, uint16(longestLine-lookAhead-5), []byte{7, 200})
	f.Add(token+strings.Repeat("世", 4000), uint16(longestLine-lookAhead-9), []byte{255})
	f.Fuzz(func(t *testing.T, text string, indent uint16, chunks []byte) {
		text = strings.Repeat(".", int(indent)) + text
		sizes := []int{1}
		for _, size := range chunks {
			sizes = append(sizes, int(size))
		}
		whole, wholeTail := feed(text, len(text))
		parts, partsTail := feed(text, sizes...)
		require.Equal(t, strings.Join(whole, ""), strings.Join(parts, ""))
		require.Equal(t, wholeTail, partsTail)
		for _, part := range parts {
			require.True(t, utf8.ValidString(part) || !utf8.ValidString(text))
		}
	})
}

// Whatever stands around a credential, and wherever a write or a long line is cut, it does not get through.
func FuzzNoSecretGetsThrough(f *testing.F) {
	f.Add("a", "b", uint8(0), uint8(0), uint8(0))
	f.Add("password: \"", "\" é", uint8(6), uint8(30), uint8(200))
	f.Add("-----BEGIN "+"PRIVATE KEY-----\n", "\n-----END ", uint8(9), uint8(40), uint8(7))
	f.Fuzz(func(t *testing.T, before, after string, kind, back, chunk uint8) {
		if strings.Contains(before+after, body[:8]) || strings.Contains(before+after, body[len(body)-8:]) {
			t.Skip()
		}
		secret := []string{" " + token + " ", "\n" + key + "\n", " DB_PASSWORD=" + body + " ", " https://me:" + body + "@host "}[kind%4]
		text := before + secret + after
		// Most inputs are short and quick. The others straddle a place where a long line is cut.
		indent := map[uint8]int{1: longestLine - lookAhead - int(back), 2: longestLine - int(back)}[kind/4%8]
		sizes := append([]int{indent}, slices.Repeat([]int{int(chunk) + 1}, len(text))...)
		events, tail := feed(strings.Repeat(".", indent)+text, sizes...)
		for _, shown := range []string{strings.Join(events, ""), tail} {
			require.False(t, strings.Contains(shown, body[:8]) || strings.Contains(shown, body[len(body)-8:]), "%q", shown[max(0, len(shown)-400):])
		}
	})
}
