package config

import (
	"encoding/json"
	"errors"
)

type origin struct{}

// Setting is one resolved key.
type Setting struct {
	Key    string          `json:"key"`
	Value  json.RawMessage `json:"value"`
	Source string          `json:"source"`
}

// Trust is what the user must accept.
type Trust struct {
	Hash     string
	Items    []string
	Accepted bool
}

func UserDir() string                                        { return "" }
func Load(home string) (*Config, error)                      { return Default(), nil }
func Set(home, key, value string) error                      { return errors.ErrUnsupported }
func Harmless(key string) bool                               { return false }
func (c *Config) Settings() []Setting                        { return nil }
func (c *Config) FromUser(key string) bool                   { return false }
func (c *Config) Trust(home, repoKey string) (*Trust, error) { return nil, errors.ErrUnsupported }
func (t *Trust) Accept() error                               { return errors.ErrUnsupported }
func (t *Trust) Require() error                              { return &UntrustedError{Items: t.Items} }
