//go:build !linux

package testdisk

import "errors"

func mount(string) (func(), error) {
	return nil, errors.New("this disk tells case apart, and only on Linux can a test mount another")
}
