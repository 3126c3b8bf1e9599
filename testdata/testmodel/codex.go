package testmodel

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
)

func (m *Model) connectCodex(home string) ([]string, error) {
	dir := filepath.Join(home, ".codex")
	cache := filepath.Join(home, "codex-cache") // a folder that the user lets Codex write
	config := fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
sandbox_workspace_write.exclude_slash_tmp = true
sandbox_workspace_write.writable_roots = [%q]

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
`, cache, m.URL)
	closed, err := m.closedURL()
	err = errors.Join(err, os.MkdirAll(dir, 0o700), os.MkdirAll(cache, 0o700), os.WriteFile(filepath.Join(dir, "config.toml"), []byte(config), 0o600))
	return []string{"CODEX_HOME=" + dir, "SCRIPTED_API_KEY=dummy", "CLOSED_URL=" + closed}, err
}

// closedURL returns an address that refuses connections while the model runs.
// It is the near end of a connection, so no other test can be given its port.
func (m *Model) closedURL() (string, error) {
	conn, err := net.Dial("tcp", m.Listener.Addr().String())
	if err != nil {
		return "", err
	}
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		_ = conn.Close()
	}()
	return "http://" + conn.LocalAddr().String(), nil
}
