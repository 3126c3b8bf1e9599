package verdict

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-deckent/git-deckent/state/bounded"
)

const (
	maxReport = 256 * bounded.MiB
	// maxReportLine is also how far into a Cobertura report its total may stand.
	maxReportLine = bounded.MiB
)

// removeReport deletes a report that came with the tree, which no check wrote.
func removeReport(dir, name string) {
	if root, err := os.OpenRoot(dir); err == nil {
		_ = root.Remove(name)
		_ = root.Close()
	}
}

func readCoverage(dir, name string) (*float64, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := bounded.Open(root.FS(), path.Clean(filepath.ToSlash(name)), maxReport)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no check wrote %s", name)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return coverageOf(file, name)
}

func coverageOf(report io.Reader, name string) (*float64, error) {
	percent, err := parseCoverage(report)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &percent, nil
}

var errNoCoverage = errors.New("no measured line in Go, lcov or Cobertura format")

// parseCoverage returns the percentage that a Go, lcov or Cobertura report shows.
func parseCoverage(report io.Reader) (float64, error) {
	text := bufio.NewReader(transform.NewReader(report, unicode.BOMOverride(transform.Nop)))
	start, _ := text.Peek(256)
	if strings.HasPrefix(strings.TrimSpace(string(start)), "<") {
		return parseCobertura(io.LimitReader(text, int64(maxReportLine)))
	}

	// A source goes by a number, or a long name would be copied for each of its lines.
	type place struct {
		source int
		piece  string
	}
	// A piece of code may be listed once per test binary, and counts once.
	weights := map[place]int{}
	hit := map[place]bool{}
	sources := map[string]int{}
	var source int
	isGo := strings.HasPrefix(strings.TrimSpace(string(start)), "mode:")
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, int(maxReportLine))
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		var piece, weight, count string
		if name, ok := strings.CutPrefix(line, "SF:"); ok {
			source = cmp.Or(sources[name], len(sources)+1)
			sources[name] = source
		} else if data, ok := strings.CutPrefix(line, "DA:"); ok { // line,count[,checksum]
			if f := strings.Split(data, ","); len(f) >= 2 {
				piece = f[0]
				weight = "1"
				count = f[1]
			}
		} else if f := strings.Fields(line); len(f) >= 3 && isGo { // block statements count
			piece = strings.Join(f[:len(f)-2], " ")
			weight = f[len(f)-2]
			count = f[len(f)-1]
		}
		size, err1 := strconv.ParseUint(weight, 10, 31)
		times, err2 := strconv.ParseFloat(count, 64)
		if err1 == nil && err2 == nil {
			at := place{source, strings.Clone(piece)}
			weights[at] = int(size)
			hit[at] = hit[at] || times > 0
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return 0, fmt.Errorf("a line is %w", maxReportLine)
	} else if err != nil {
		return 0, err
	}
	total := 0
	covered := 0
	for piece, weight := range weights {
		total += weight
		if hit[piece] {
			covered += weight
		}
	}
	if total == 0 {
		return 0, errNoCoverage
	}
	return 100 * float64(covered) / float64(total), nil
}

func parseCobertura(report io.Reader) (float64, error) {
	decoder := xml.NewDecoder(report)
	// Only a number is read, which any declared encoding spells the same.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.Token()
		if err != nil {
			return 0, errNoCoverage
		}
		if root, ok := token.(xml.StartElement); ok {
			for _, attribute := range root.Attr {
				rate, err := strconv.ParseFloat(attribute.Value, 64)
				if attribute.Name.Local == "line-rate" && err == nil && rate >= 0 && rate <= 1 {
					return rate * 1000 / 10, nil // unlike rate*100, exact for 0.57
				}
			}
			return 0, errNoCoverage
		}
	}
}
