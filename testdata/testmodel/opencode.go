package testmodel

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func (m *Model) connectOpenCode(home string) ([]string, error) {
	dir := filepath.Join(home, ".config", "opencode")
	config := fmt.Sprintf(`{
  "enabled_providers": ["scripted"], "model": "scripted/m", "small_model": "scripted/m",
  "provider": {"scripted": {
    "npm": "@ai-sdk/anthropic",
    "options": {"baseURL": "%s/v1", "apiKey": "dummy"},
    "models": {"m": {"cost": {"input": 3, "output": 15}, "limit": {"context": 200000, "output": 8000}}}
  }}
}`, m.URL)
	env := []string{"DO_NOT_TRACK=1", "npm_config_offline=true"}
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"} {
		env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return env, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "opencode.json"), []byte(config), 0o600))
}
