package term

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sampleTable() Table {
	return Table{
		Header: []string{"ID", "TITLE", "STATE"},
		Rows:   [][]string{{"1", "a title that is rather long", "DONE"}, {"日本", "short"}},
		Flex:   []int{1},
	}
}

func TestTableFitsItsFlexibleColumn(t *testing.T) {
	want := []string{
		"ID    TITLE         STATE",
		"1     a title tha…  DONE",
		"日本  short",
	}
	assert.Equal(t, want, sampleTable().Lines(25, Palette{}))
	for i, line := range sampleTable().Lines(25, Palette{On: true}) {
		assert.Equal(t, Width(want[i]), Width(line))
	}
	assert.Equal(t, "1     a title t…  DONE", sampleTable().Lines(5, Palette{})[1])
}

func TestFlexibleColumnsShareTheRoom(t *testing.T) {
	const long = "abcdefghijklmnopqrstuvwxyz abcdefghijklmnopqrstuvwxyz"
	fit := func(title, why string) string {
		return Table{Rows: [][]string{{"1", title, why}}, Flex: []int{1, 2}}.Text(35, Palette{})
	}
	assert.Equal(t, "1  abcdefghijklmn…  abcdefghijklmn…\n", fit(long, long))
	assert.Equal(t, "1  short title  abcdefghijklmnopqr…\n", fit("short title", long))
	assert.Equal(t, "1  abcdefghijklmnopq…  short reason\n", fit(long, "short reason"))
}

func TestTableWithoutRowsHasNoHeader(t *testing.T) {
	assert.Empty(t, Table{Header: []string{"ID"}}.Text(0, Palette{}))
}

func TestPipesGetWholeCellsAndNoLiveBlock(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, sampleTable().Write(&out, Palette{}))
	assert.Equal(t, "ID    TITLE                        STATE\n1     a title that is rather long  DONE\n日本  short\n", out.String())

	out.Reset()
	live := NewLive(&out)
	live.Show([]string{"working"})
	live.Println("lasting")
	live.Close()
	assert.Equal(t, "lasting\n", out.String())
}

func TestPager(t *testing.T) {
	t.Setenv("LV", "mine")
	t.Setenv("LESS", "")
	require.NoError(t, os.Unsetenv("LESS"))
	for command, want := range map[string]string{
		"":                           "text\n",
		"cat":                        "text\n",
		`echo $LESS $LV; tr a-z A-Z`: "FRX mine\nTEXT\n",
	} {
		var out bytes.Buffer
		p, err := StartPager(command, &out, io.Discard)
		require.NoError(t, err)
		_, err = io.WriteString(p, "text\n")
		require.NoError(t, err)
		require.NoError(t, p.Close())
		assert.Equal(t, want, out.String())
	}
}

func TestPagerQuitEarlyIsNoFailure(t *testing.T) {
	p, err := StartPager("true", io.Discard, io.Discard)
	require.NoError(t, err)
	_, err = p.Write(make([]byte, 4<<20))
	assert.True(t, IsClosedPipe(err), "%v", err)
	require.NoError(t, p.Close())
	require.NoError(t, p.Close())
}

func TestMissingPagerIsReported(t *testing.T) {
	p, err := StartPager("no-such-pager", io.Discard, io.Discard)
	require.NoError(t, err)
	require.ErrorContains(t, p.Close(), "no-such-pager")
}
