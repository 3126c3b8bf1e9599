package scratch

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestInstallersAreRecognised(t *testing.T) {
	for command, want := range map[string][2]string{
		"npm ci":                             {"npm ci", ""},
		"  npm  ci --omit dev\n":             {"npm ci --omit dev", ""},
		"uv sync --frozen && a && b | c":     {"uv sync --frozen", "a && b | c"},
		"cd web && pnpm i && pnpm run build": {"cd web && pnpm i", "cd web && pnpm run build"},
	} {
		call, ok := parseInstall(command)
		assert.True(t, ok, command)
		assert.Equal(t, want, [2]string{call.command, call.rest})
	}
	for _, command := range []string{
		"", "npm", "npm run build", "npm install left-pad", "npm ci; make", "npm ci || true", "npm ci && a || b", "npm ci >log", "npm ci &", "! npm ci",
		"A=1 npm ci", "npm ci $FLAGS", "make && npm ci", "cd $DIR && npm ci", "./npm ci", "npm ci (",
	} {
		_, ok := parseInstall(command)
		assert.False(t, ok, command)
	}
}

func TestLocalPackages(t *testing.T) {
	for _, text := range []string{`"a": "file:../a"`, `"a": "workspace:*"`, `version: link:../a`, `"a@./a":`, `"link": true`} {
		assert.True(t, node.hasLocalPackage([]byte(text)), text)
	}
	for _, text := range []string{`"main": "./index.js"`, `"a": "file:a.tgz"`, `{tarball: file:a.tgz}`, `"a@./a.tgz":`, `"profile:dev": "x"`, `"@types/node": "1"`} {
		assert.False(t, node.hasLocalPackage([]byte(text)), text)
	}
	assert.True(t, python.hasLocalPackage([]byte(`source = { editable = "." }`)))
	assert.False(t, python.hasLocalPackage([]byte(`source = { virtual = "." }`)))
}
