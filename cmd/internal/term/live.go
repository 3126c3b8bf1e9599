package term

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
)

// Live keeps a block of status lines below scrolling output. It is safe for
// concurrent use. It leaves the cursor visible, so a crash needs no repair.
type Live struct {
	mu      sync.Mutex
	w       io.Writer
	enabled bool
	block   []string // as on the screen
}

// NewLive returns a Live that shows its block only if w is a capable terminal.
func NewLive(w io.Writer) *Live {
	return &Live{w: w, enabled: IsTerminal(w) && os.Getenv("TERM") != "dumb"}
}

// Println prints a lasting line above the block.
func (l *Live) Println(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.draw(line+"\n", l.block)
}

// Show replaces the block. Each element is one line, already made safe.
func (l *Live) Show(lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.enabled {
		return
	}
	if block := l.clip(lines); !slices.Equal(block, l.block) {
		l.draw("", block)
	}
}

// Close erases the block for good. Println still works afterwards.
func (l *Live) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.enabled = false
	if len(l.block) > 0 {
		l.draw("", nil)
	}
}

// clip fits lines to the screen, since what wraps or scrolls away cannot be erased.
func (l *Live) clip(lines []string) []string {
	cols, rows := Size(l.w)
	cols = cmp.Or(cols, 80)
	rows = cmp.Or(rows, 24)
	room := rows - 1 // the cursor has the last row
	block := slices.Clone(lines[:min(len(lines), room)])
	if len(lines) > room && room > 1 {
		block[room-1] = fmt.Sprintf("… %d more", len(lines)-room+1)
	}
	for i, line := range block {
		block[i] = Truncate(line, cols)
	}
	return block
}

// draw does everything in one write, which keeps the block from flickering.
func (l *Live) draw(lasting string, block []string) {
	var b strings.Builder
	if len(l.block) > 0 {
		fmt.Fprintf(&b, "\r\x1b[%dA\x1b[J", len(l.block))
	}
	b.WriteString(lasting)
	for _, line := range block {
		b.WriteString(line + "\n")
	}
	l.block = block
	_, _ = io.WriteString(l.w, b.String())
}
