package verdict

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestParseCoverageHoweverSaved(t *testing.T) {
	for _, report := range []string{
		"mode: set\nm/a b.go:3.14,5.2 3 1\nm/c.go:7.14,9.2 1 0\nm/a b.go:3.14,5.2 3 0\n",
		"TN:\nSF:a.js\nFN:1,f\nDA:1,4\nDA:2,0\nBRDA:1,0,0,1\nend_of_record\nSF:b.js\nDA:1,1,c2Vl\nDA:2,1\nend_of_record\n",
		"<?xml version=\"1.0\" encoding=\"utf-16\"?>\n<!DOCTYPE coverage SYSTEM \"coverage-04.dtd\">\n" +
			"<coverage branch-rate=\"0\" line-rate=\"0.75\">\n<package line-rate=\"1\"/></coverage>\n",
	} {
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(report)
		require.NoError(t, err)
		for _, saved := range []string{report, wide, "\ufeff" + report, "\n\n" + report, strings.ReplaceAll(report, "\n", "\r\n")} {
			percent, err := parseCoverage(strings.NewReader(saved))
			require.NoError(t, err, "%q", saved)
			assert.InDelta(t, 75, percent, 0, "%q", saved)
		}
	}
}

func TestCoverageAtTheThresholdIsNotUnderIt(t *testing.T) {
	for want := range 100 {
		percent, err := parseCoverage(strings.NewReader(fmt.Sprintf(`<coverage line-rate="0.%02d"/>`, want)))
		require.NoError(t, err)
		assert.InDelta(t, want, percent, 0)
	}
}

func TestParseCoverageRefusesOtherFiles(t *testing.T) {
	for _, report := range []string{"", "mode: set\n", "<html></html>", `<coverage line-rate="NaN"/>`, `{"total": 80}`} {
		_, err := parseCoverage(strings.NewReader(report))
		require.ErrorIs(t, err, errNoCoverage, report)
	}
}

func TestParseCoverageRefusesTables(t *testing.T) {
	_, err := parseCoverage(strings.NewReader("Name Stmts Miss\na.py 10 9\nTOTAL 10 9\n"))
	require.ErrorIs(t, err, errNoCoverage)
}

func FuzzCoverageOfAnyFile(f *testing.F) {
	f.Add("mode: set\nm/a.go:3.14,5.2 3 1\nm/c.go:7.14,9.2 1 0\n")
	f.Add("SF:a.js\nDA:1,4\nDA:2,0\nend_of_record\nSF:b.js\nDA:1,1,c2Vl\n")
	f.Add(`<?xml version="1.0"?><coverage line-rate="0.75"/>`)
	f.Fuzz(func(t *testing.T, report string) {
		percent, err := parseCoverage(strings.NewReader(report))
		if err != nil {
			return
		}
		require.True(t, percent >= 0 && percent <= 100 && !math.Signbit(percent), percent)
		if !utf8.ValidString(report) || strings.HasPrefix(report, "\ufeff") {
			return
		}
		again, err := parseCoverage(strings.NewReader("\ufeff" + strings.ReplaceAll(report, "\n", "\r\n")))
		require.NoError(t, err)
		require.InDelta(t, percent, again, 0)
	})
}

// Each byte of lines is a line's number and whether it ran. A line may be listed again.
func FuzzCoverageCountsEachLineOnce(f *testing.F) {
	f.Add("a b.go", []byte{2, 3, 4, 4, 7})
	f.Fuzz(func(t *testing.T, name string, lines []byte) {
		if len(lines) == 0 || len(lines)+len(name) > 300 || strings.Contains(name, "\n") {
			t.Skip()
		}
		goReport := "mode: count\n"
		lcov := ""
		listed := map[byte]bool{}
		ran := map[byte]bool{}
		for _, b := range lines {
			listed[b/2] = true
			if b%2 == 1 {
				ran[b/2] = true
			}
			goReport += fmt.Sprintf("%s:%d.1,%[2]d.9 2 %d\n", name, b/2, b%2)
			lcov += fmt.Sprintf("SF:%s%d\nDA:%d,%d\nend_of_record\n", name, b/32, b/2%16, b%2)
		}
		for _, report := range []string{goReport, lcov} {
			percent, err := parseCoverage(strings.NewReader(report))
			require.NoError(t, err)
			require.InDelta(t, 100*float64(len(ran))/float64(len(listed)), percent, 1e-9)
		}
	})
}
