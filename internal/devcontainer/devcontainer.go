// Package devcontainer reads the image that a project's devcontainer.json names.
package devcontainer

import "errors"

// Image returns the image that the project in home names, and the file that does so, relative to home.
func Image(_ string) (image, file string, err error) {
	return "", "", errors.ErrUnsupported
}
