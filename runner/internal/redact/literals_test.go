package redact

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAddedValuesAreHidden(t *testing.T) {
	t.Cleanup(func() { added.lines = nil })
	Add([]string{"plainword", "1", "first line\nsecond line"})
	assert.Equal(t, "x[REDACTED]y 1 [REDACTED]", Text("xplainwordy 1 second line"))
}

func TestAValueIsHiddenInJSONToo(t *testing.T) {
	t.Cleanup(func() { added.lines = nil })
	Add([]string{`odd"one\&out`})
	assert.Equal(t, "[REDACTED] [REDACTED] [REDACTED]", Text(`odd"one\&out odd\"one\\&out odd\"one\\\u0026out`))
}
