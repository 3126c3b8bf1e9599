package testmodel

func (m *Model) connectClaude() []string {
	closed, err := m.closedURL()
	if err != nil {
		panic(err) // as httptest does when loopback fails
	}
	return []string{
		"ANTHROPIC_BASE_URL=" + m.URL, "ANTHROPIC_API_KEY=sk-ant-dummy", "SHELL=/bin/bash", "CLOSED_URL=" + closed,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
	}
}
