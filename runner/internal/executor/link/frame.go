package link

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

const (
	// maxChunk bounds a frame of a stream, and maxPayload any other.
	maxChunk   = 32 << 10
	maxPayload = 8 << 20
)

// errDamaged ends a connection but not the link: an engine may print its own
// complaint into the middle of a frame.
var errDamaged = errors.New("the connection carried damaged data")

// kind says what a frame holds.
type kind uint8

const (
	// These belong to one connection, and have no number.
	kindHello kind = iota + 1
	kindWelcome
	kindPing

	// The host's requests, each of which gets an answer with the same ID.
	kindStart
	kindStop
	kindEndAll
	kindAnswer

	// These carry the ID of the request that started their program.
	kindData
	kindCredit
	kindEndInput
	kindExit
)

// stream is one of a program's three.
type stream uint8

const (
	stdin stream = iota
	stdout
	stderr
)

// header is the part of a frame that has a fixed size.
type header struct {
	Kind   kind
	Stream stream
	ID     uint32
	// Number counts the sender's frames from 1, and Received is the last number that the sender has received.
	Number, Received uint64
	Length           uint32
}

// frame travels as its header, its payload and a checksum of both.
type frame struct {
	header
	payload []byte
}

func writeFrame(w io.Writer, f frame) error {
	f.Length = uint32(len(f.payload))
	data := make([]byte, 0, binary.Size(f.header)+len(f.payload)+crc32.Size)
	data, err := binary.Append(data, binary.BigEndian, f.header)
	if err != nil {
		return err
	}
	data = append(data, f.payload...)
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	_, err = w.Write(data)
	return err
}

func readFrame(r io.Reader) (frame, error) {
	var f frame
	sum := crc32.NewIEEE()
	summed := io.TeeReader(r, sum)
	if err := binary.Read(summed, binary.BigEndian, &f.header); err != nil {
		return frame{}, err
	}
	if f.Length > maxPayload {
		return frame{}, errDamaged
	}
	f.payload = make([]byte, f.Length)
	if _, err := io.ReadFull(summed, f.payload); err != nil {
		return frame{}, err
	}
	var sent uint32
	if err := binary.Read(r, binary.BigEndian, &sent); err != nil {
		return frame{}, err
	}
	if sent != sum.Sum32() {
		return frame{}, errDamaged
	}
	return f, nil
}
