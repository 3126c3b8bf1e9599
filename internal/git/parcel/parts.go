package parcel

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// A part is a row of chunks, each after its length. An empty chunk ends it, so
// a pack can be sent while git makes it, and a parcel that was cut short shows.

const (
	chunkSize = 64 << 10
	// maxDescription bounds the part that is held in memory.
	maxDescription = 32 << 20
)

var errCutShort = errors.New("the parcel was cut short")

type chunkWriter struct{ to io.Writer }

func (w chunkWriter) Write(data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if err := binary.Write(w.to, binary.BigEndian, uint32(len(data))); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}

// writePart makes one part of all that fill writes.
func writePart(w io.Writer, fill func(io.Writer) error) error {
	chunks := bufio.NewWriterSize(chunkWriter{w}, chunkSize)
	if err := fill(chunks); err != nil {
		return err
	}
	if err := chunks.Flush(); err != nil {
		return err
	}
	return binary.Write(w, binary.BigEndian, uint32(0))
}

func writeDescription(w io.Writer, description any) error {
	return writePart(w, func(part io.Writer) error { return json.NewEncoder(part).Encode(description) })
}

// reader reads the parts of a parcel, up to a limit for all of them.
type reader struct {
	from        io.Reader
	limit, used int64
}

func (r *reader) readPart(to io.Writer) error {
	for {
		var size uint32
		if err := binary.Read(r.from, binary.BigEndian, &size); err != nil {
			return cutShort(err)
		}
		r.used += int64(size) + int64(binary.Size(size))
		if r.used > r.limit {
			return tooLarge(r.limit)
		}
		if size == 0 {
			return nil
		}
		if _, err := io.CopyN(to, r.from, int64(size)); err != nil {
			return cutShort(err)
		}
	}
}

func (r *reader) readDescription(description any) error {
	text := &boundedBuffer{limit: maxDescription}
	if err := r.readPart(text); err != nil {
		return err
	}
	if err := json.Unmarshal(text.data, description); err != nil {
		return fmt.Errorf("read the parcel's description: %w", err)
	}
	return nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than %d MiB; add what the build writes to .gitignore", limit>>20)
}

// boundedBuffer fails once it is given more than its limit.
type boundedBuffer struct {
	data  []byte
	limit int
	full  bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > b.limit {
		b.full = true
		return 0, tooLarge(int64(b.limit))
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

// rawPath is a path that survives JSON even if it is not UTF-8.
type rawPath string

func (p rawPath) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(p))), nil }

func (p *rawPath) UnmarshalText(quoted []byte) error {
	text, err := strconv.Unquote(string(quoted))
	*p = rawPath(text)
	return err
}

func convert[To, From ~string](paths []From) []To {
	var converted []To
	for _, path := range paths {
		converted = append(converted, To(path))
	}
	return converted
}
