package testmodel

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func (m *Model) connectCodex(home string) ([]string, error) {
	dir := filepath.Join(home, ".codex")
	config := fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
sandbox_workspace_write.exclude_slash_tmp = true

[otel]
exporter = "none"
trace_exporter = "none"
metrics_exporter = "none"

[features]
plugins = false
apps = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`, m.URL)
	err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "config.toml"), []byte(config), 0o600))
	return []string{"CODEX_HOME=" + dir, "SCRIPTED_API_KEY=dummy"}, err
}
