package diffview

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/git-deckent/git-deckent/cmd/internal/term"
)

// printer writes text that cannot steer a terminal. Its writer keeps the first
// error, so single writes go unchecked.
type printer struct{ *bufio.Writer }

func (p printer) failed() bool {
	_, err := p.Write(nil)
	return err != nil
}

func (p printer) newline() { _ = p.WriteByte('\n') }

func (p printer) paint(color string, text []byte) {
	if color == "" || len(text) == 0 {
		p.escape(text)
		return
	}
	_, _ = p.WriteString(color)
	p.escape(text)
	_, _ = p.WriteString(reset)
}

// escape shows what is unfit to print the way less does.
func (p printer) escape(text []byte) {
	for {
		n := printablePrefix(text)
		_, _ = p.Write(text[:n])
		if n == len(text) {
			return
		}
		r, size := utf8.DecodeRune(text[n:])
		switch {
		case r < utf8.RuneSelf:
			_, _ = p.Write(append(p.AvailableBuffer(), '^', byte(r)^0x40))
		case size == 1:
			const hex = "0123456789ABCDEF"
			_, _ = p.Write(append(p.AvailableBuffer(), '<', hex[text[n]>>4], hex[text[n]&15], '>'))
		default:
			_, _ = fmt.Fprintf(p, "<%U>", r)
		}
		text = text[n+size:]
	}
}

func printablePrefix(text []byte) int {
	i := 0
	for i < len(text) {
		switch c := text[i]; {
		case i+8 <= len(text) && allPrintableASCII(binary.LittleEndian.Uint64(text[i:])):
			i += 8
		case c == '\t' || (c >= ' ' && c <= '~'):
			i++
		default:
			r, size := utf8.DecodeRune(text[i:])
			if size == 1 || term.IsControl(r) || isInvisible(r) {
				return i
			}
			i += size
		}
	}
	return i
}

// isInvisible reports whether a character takes no room, so that two lines could differ unseen.
func isInvisible(r rune) bool {
	const asEmoji = '\ufe0f' // it follows many a symbol in ordinary text
	return r != asEmoji && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// allPrintableASCII tests eight bytes at once. A byte's top bit is set by
// subtracting a space if it is below one, and by adding 1 if it is DEL.
func allPrintableASCII(word uint64) bool {
	const eachByte = 0x0101010101010101
	return (word|(word-' '*eachByte)|(word+eachByte))&(0x80*eachByte) == 0
}
