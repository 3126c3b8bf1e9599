package opinion

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const blocker = `{"path":"a.go","line":3,"severity":"blocker","text":"Wrong"}`

func TestAnswersAsAgentsGiveThem(t *testing.T) {
	for _, answer := range []string{
		`{"findings":[` + blocker + `]}`,
		"\ufeffI read {the code} and {\"a\": 1}.\r\n```json\r\n{\r\n \"summary\": \"x\", \"findings\": [" + blocker + "]}\r\n```\r\n",
		`{"Findings":[{"path":"/scratch/a.go","line":"3","severity":" BLOCKER","text":" Wrong\n","extra":{"findings":[]}}]}`,
	} {
		findings, err := parse(answer, "/scratch")
		require.NoError(t, err, answer)
		assert.Equal(t, []finding{{"a.go", "3", "blocker", "Wrong"}}, findings)
	}
}

func TestMalformedAnswersNeverPassForClean(t *testing.T) {
	for _, answer := range []string{
		"", "Looks good", "{}", "[]", `{"findings":null}`, `{"findings":"none"}`, `{"findings":[null]}`,
		`{"findings":[{"path":"a","severity":"high","text":"x"}]}`, `{"findings":[{"path":"a","severity":"blocker"}]}`,
		`The code prints {"findings":[]}, so: {"findings":[` + blocker + `]}`,
		`{"findings":[` + blocker + `, {"text": "it prints {"findings":[]}`,
		`{"summary":"x","findings":[{"severity":"blocker","text":"it prints {"findings":[]} always"}]}`,
		`{"summary":"it prints {"findings":[]}"`,
		answerFormat,
	} {
		_, err := parse(answer, "/scratch")
		assert.Error(t, err, answer)
	}
}

func TestNotesAreDroppedBeforeBlockers(t *testing.T) {
	notes := strings.Repeat(`{"severity":"note","text":"`+strings.Repeat("é", maxText)+`"},`, maxFindings+1)
	findings, err := parse(`{"findings":[`+notes+blocker+`]}`, "/scratch")
	require.NoError(t, err)
	assert.Len(t, findings, maxFindings)
	assert.Equal(t, "Wrong", findings[0].Text)
	assert.Equal(t, strings.Repeat("é", maxText/2)+"…", findings[1].Text)
}
