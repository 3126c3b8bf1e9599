package config

import "bytes"

// Validate checks a project's settings, given as a JSON object, on top of the
// defaults. It reads and writes no file. All problems are reported at once, in
// a *ValidationError.
func Validate(partial []byte) error {
	doc, err := parseDocument(projectJSON, bytes.TrimPrefix(partial, []byte("\ufeff")))
	if err != nil {
		return invalid(problem{message: err.Error()})
	}
	given := layer{origin: origin{level: projectLevel}}
	given.collect(nil, doc)
	if _, problems := merge([]layer{given}); len(problems) > 0 {
		return invalid(problems...)
	}
	return nil
}
