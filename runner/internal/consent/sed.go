package consent

import (
	"runtime"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/lazy"
)

var (
	sedLine  = lazy.Compile(`^(\d+(~\d+)?|\$|\+\d+)`)
	sedFlags = lazy.Compile(`^[gpiI\d]*`)
	// sedText is what a, i and c add: the rest of the line, and the next one after a backslash.
	sedText = lazy.Compile(`^(?s:\\.|[^\\\n])*`)
	// awkActs finds what lets an awk program run, write or open something.
	awkActs = lazy.Compile(`(?s)system|getline|ARG[VC]|ENVIRON|SYMTAB|@|\\\n|print.*[|>]`)
)

func (c command) isPlainAwk() bool {
	given, ok := options{"F:v:", ""}.parse(c.args())
	if !ok || len(given.operands) == 0 || len(given.late) > 0 {
		return false
	}
	program := strings.NewReplacer("||", " ", ">=", " ").Replace(given.operands[0])
	return !isMarked(program) && !awkActs.MatchString(program) && every(given.operands[1:], c.reads)
}

func (c command) isPlainSed() bool {
	args := slices.Clone(c.args())
	inPlace := slices.IndexFunc(args, set("-i -i.bak").has)
	if inPlace >= 0 {
		// BSD takes the word after -i for a suffix, and GNU takes it for the script.
		end := inPlace + 1
		if args[inPlace] == "-i" && end+1 < len(args) && args[end] == "" && !exists(c.joinAsTyped(c.dir, args[end+1])) {
			end++
		} else if args[inPlace] == "-i" && runtime.GOOS != "linux" {
			return false
		}
		if !every(args[:inPlace], set("-E -r -n").has) {
			return false
		}
		c.copied = c.copied || args[inPlace] != "-i"
		args = slices.Delete(args, inPlace, end)
	}
	given, ok := options{"nErsuze:", "quiet regexp-extended"}.parse(args)
	scripts := given.of("e")
	files := given.operands
	if len(scripts) == 0 && len(files) > 0 {
		scripts = files[:1]
		files = files[1:]
	}
	mayOpen := c.reads
	if inPlace >= 0 {
		mayOpen = c.writes
	}
	return ok && len(given.late) == 0 && every(scripts, onlyEdits) && every(files, mayOpen)
}

// onlyEdits reports whether a sed script does no more than change its input. The commands r, w and e do more.
func onlyEdits(script string) bool {
	for ok := !isMarked(script); ok; {
		script = strings.TrimLeft(script, " \t\n;{}!,")
		if script == "" {
			return true
		}
		script, ok = afterSedPart(script)
	}
	return false
}

// afterSedPart skips one address or command.
func afterSedPart(script string) (rest string, ok bool) {
	if address := sedLine().FindString(script); address != "" {
		return script[len(address):], true
	}
	switch letter := script[:1]; {
	case letter == "/":
		rest, ok = afterDelimiter(script[1:], '/', true)
		return strings.TrimPrefix(rest, "I"), ok
	case letter == "s" && len(script) > 1 && strings.ContainsAny(script[1:2], "/|#,@:!~%"):
		rest, ok = afterDelimiter(script[2:], script[1], true)
		if ok {
			rest, ok = afterDelimiter(rest, script[1], false)
		}
		rest = strings.TrimLeft(rest[len(sedFlags().FindString(rest)):], " ")
		return rest, ok && (rest == "" || strings.ContainsAny(rest[:1], ";}\n"))
	case strings.ContainsAny(letter, "aic"):
		return script[len(sedText().FindString(script)):], true
	default:
		return script[1:], strings.ContainsAny(letter, "pdqQnNDPgGhHxl=")
	}
}

// afterDelimiter skips to the end of a pattern or a replacement. Programs differ on a
// delimiter between brackets, so that is refused.
func afterDelimiter(text string, delimiter byte, isPattern bool) (rest string, ok bool) {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == delimiter:
			return text[i+1:], true
		case text[i] == '\\':
			i++
		case text[i] == '[' && isPattern:
			brackets := sedBrackets().FindString(text[i:])
			if brackets == "" || strings.IndexByte(brackets, delimiter) >= 0 {
				return "", false
			}
			i += len(brackets) - 1
		}
	}
	return "", false
}

var sedBrackets = lazy.Compile(`^\[(\^\]|\^[^\]\[]|\]|[^\]\[^]|\^?\[:\w+:\])(\[:\w+:\]|[^\]\[])*\]`)
