package github

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

// descriptionFile is where .ci/install puts GitHub's description of its API. It is noted before a test changes HOME.
var descriptionFile = filepath.Join(
	cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")),
	"git-deckent-ci/github/node_modules/@octokit/openapi/generated/ghes-3.19.json")

// MissingDescription is nil if the description is installed. Without it, nothing is validated.
func MissingDescription() error {
	_, err := os.Stat(descriptionFile)
	return err
}

// description has the stand-in's operations. It is nil if the file is missing.
var description = sync.OnceValues(func() (*openapi3.T, error) {
	whole, err := os.ReadFile(descriptionFile)
	if os.IsNotExist(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	part, err := partInUse(whole)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", descriptionFile, err)
	}
	return openapi3.NewLoader().LoadFromData(part)
})

// members is a JSON object of JSON objects, whose own members are left as text.
type members map[string]map[string]json.RawMessage

func (m members) add(group, name string, text []byte) {
	if m[group] == nil {
		m[group] = map[string]json.RawMessage{}
	}
	m[group][name] = text
}

// partInUse keeps the stand-in's operations, and all that they refer to. Parsing the whole 11 MB would take seconds.
func partInUse(whole []byte) ([]byte, error) {
	var unread [][]byte
	paths := members{}
	allPaths := member(whole, 1, "paths")
	for _, known := range routes() {
		method := strings.ToLower(known.method)
		operation := member(member(allPaths, 2, known.path), 3, method)
		if operation == nil {
			return nil, fmt.Errorf("%s %s is not described", known.method, known.path)
		}
		paths.add(known.path, method, operation)
		unread = append(unread, operation)
	}

	components := members{}
	allComponents := member(whole, 1, "components")
	groups := map[string][]byte{}
	reference := regexp.MustCompile(`"#/components/(\w+)/([^"/]+)"`)
	for i := 0; i < len(unread); i++ {
		for _, match := range reference.FindAllSubmatch(unread[i], -1) {
			group := string(match[1])
			name := string(match[2])
			if components[group][name] != nil {
				continue
			}
			if group == "examples" {
				components.add(group, name, []byte("{}"))
				continue
			}
			if groups[group] == nil {
				groups[group] = member(allComponents, 2, group)
			}
			text := member(groups[group], 3, name)
			if text == nil {
				return nil, fmt.Errorf("%s is not described", match[0])
			}
			components.add(group, name, text)
			unread = append(unread, text)
		}
	}
	return json.Marshal(object{"openapi": "3.0.3", "paths": paths, "components": components})
}

// member cuts an object out of JSON by its indentation, which is two spaces for each level of depth.
func member(text []byte, depth int, name string) []byte {
	margin := "\n" + strings.Repeat("  ", depth)
	key := margin + `"` + name + `": `
	start := bytes.Index(text, []byte(key+"{"))
	if start < 0 {
		return nil
	}
	text = text[start+len(key):]
	end := bytes.Index(text, []byte(margin+"}"))
	if end < 0 {
		return nil
	}
	return text[:end+len(margin)+1]
}
