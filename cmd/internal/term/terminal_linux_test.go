package term

import (
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// onTerminal returns what use writes to a real terminal of 25 columns and 4 rows.
func onTerminal(t *testing.T, use func(tty *os.File)) string {
	t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer master.Close()
	fd := int(master.Fd())
	require.NoError(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	require.NoError(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: 25, Row: 4}))
	n, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	require.NoError(t, err)
	tty, err := os.OpenFile("/dev/pts/"+strconv.Itoa(n), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)

	use(tty)
	require.NoError(t, tty.Close())
	out, _ := io.ReadAll(master) // ends with EIO
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

func TestTableOnATerminal(t *testing.T) {
	out := onTerminal(t, func(tty *os.File) { require.NoError(t, sampleTable().Write(tty, Palette{})) })
	assert.Equal(t, "ID    TITLE         STATE\n1     a title tha…  DONE\n日本  short\n", out)
}

func TestLiveOnATerminal(t *testing.T) {
	use := func(tty *os.File) {
		live := NewLive(tty)
		live.Show([]string{"a"})
		live.Show([]string{"a"})
		live.Println("lasting")
		live.Show([]string{strings.Repeat("x", 30), "b", "c", "d"})
		live.Close()
		live.Show([]string{"too late"})
	}
	erase := func(n string) string { return "\r\x1b[" + n + "A\x1b[J" }

	t.Setenv("TERM", "xterm")
	want := "a\n" + erase("1") + "lasting\na\n" + erase("1") + strings.Repeat("x", 24) + "…\nb\n… 2 more\n" + erase("3")
	assert.Equal(t, want, onTerminal(t, use))

	t.Setenv("TERM", "dumb")
	assert.Equal(t, "lasting\n", onTerminal(t, use))
}
