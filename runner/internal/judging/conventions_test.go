package judging

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRoles(t *testing.T) {
	for role, files := range map[Role][]string{
		Test: {
			"a/b_test.go", "internal/testutil/must.go", "src/a.test.tsx", "src/a.spec.mjs", "test.js", "__tests__/a.js", "src/__mocks__/fs.js",
			"tests/helpers.py", "pkg/test_a.py", "app/tests.py", "tests/it.rs", "src/parser/tests.rs", "src/test/java/a/Helper.java",
			"app/src/androidTest/A.kt", "spec/a_spec.rb", "test/test_helper.rb", "a.bats", "test.sh", "run-tests.sh", "Tests/A.py",
			"src/main/add.test.js", "test/readme.test.js", "src/TestCalc.java",
		},
		Data: {"testdata/x/go.mod", "testdata/x/Makefile", "a/__snapshots__/a.snap", "out.golden", "tests/data.json", "spec/fixtures/a.rb", "expected.txt", "a.feature"},
		Configuration: {
			"Makefile", "GNUmakefile", ".golangci.yml", "jest.config.ts", "vitest.e2e.config.mts", ".mocharc.yml", "eslint.config.js", ".npmrc", "tests/conftest.py", "tox.ini",
			".cargo/config.toml", "gradle.properties", ".mvn/maven.config", "src/test/resources/junit-platform.properties", "Rakefile", ".rspec",
			"vendor/github.com/stretchr/testify/assert/a.go",
		},
		Code: {
			"main.go", "contest.js", "latest.py", "src/attest.rs", "src/main/java/a/test/Rule.java", "src/main/java/SpeedTest.java", "tests/README.md",
			"docs/testing.md", "golden.go", "package.json", "src/Commit.java", "vendor/a/b.go", "internal/spec/spec.go",
		},
	} {
		for _, file := range files {
			assert.Equal(t, role, RoleOf(file, nil), file)
		}
	}
}

func TestTestPathsWin(t *testing.T) {
	globs := []string{"qa/", "*.case", "/top.txt", "!spec/api.yaml"}
	for file, role := range map[string]Role{
		"qa/a/b": Test, "deep/qa/a": Test, "a/b.case": Test, "top.txt": Test, "a/top.txt": Code, "spec/api.yaml": Code, "spec/other.yaml": Data, "aqa/b": Code,
	} {
		assert.Equal(t, role, RoleOf(file, globs), file)
	}
}
