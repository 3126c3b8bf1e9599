package mirror

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
)

// Send writes what a receiver with that listing lacks.
func (f Folder) Send(w io.Writer, have Listing) error {
	buffered := bufio.NewWriter(w)
	headers := json.NewEncoder(buffered)
	err := f.eachFile(func(path string, file *os.File, size int64) error {
		head := header{Path: path, Size: size}
		if theirs, isListed := have[path]; isListed && startsWith(file, size, theirs) {
			head.From = theirs.Size
			head.Same = theirs.Size == size
		}
		if err := headers.Encode(head); err != nil {
			return err
		}
		length := size - head.From
		_, err := io.CopyN(buffered, io.NewSectionReader(file, head.From, length), length)
		return err
	})
	if err != nil {
		return err
	}
	if err := headers.Encode(header{End: true}); err != nil {
		return err
	}
	return buffered.Flush()
}

func startsWith(file *os.File, size int64, start Version) bool {
	if start.Size > size {
		return false
	}
	sum, err := sumOf(file, start.Size)
	return err == nil && sum == start.Sum
}
