package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	pom = `<project>
  <version>1.0</version>
  <properties>
    <junit.version>5.10</junit.version>
  </properties>
  <dependencies>
    <dependency><groupId>org.junit</groupId><artifactId>junit</artifactId><version>5</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2</version></plugin>
  </plugins></build>
</project>
`
	guava  = "<dependency><groupId>com.google</groupId><artifactId>guava</artifactId></dependency>"
	gradle = "dependencies {\n    testImplementation 'org.junit:junit:5'\n}\ntest {\n    useJUnitPlatform()\n}\n"
	goMod  = "module a\n\ngo 1.22\n\nrequire (\n\tgithub.com/stretchr/testify v1.9.0\n)\n"
)

// In each case the work replaces parts of a file. What judges must go back, and the rest must stay.
func TestRestore(t *testing.T) {
	for _, c := range []struct {
		file, before string
		replace      []string
		// An empty has means that nothing is restored.
		has, lacks []string
		added      []string
	}{
		{file: "pom.xml", before: pom, replace: []string{"<dependencies>", "<dependencies>" + guava, "1.0", "1.1"}, added: []string{"com.google:guava"}},
		{
			"pom.xml", pom,
			[]string{"<dependencies>", "<dependencies>" + guava, "<properties>", "<properties><skipTests>true</skipTests>", "3.2", "2.12", "5.10", "4"},
			[]string{"guava", "3.2", "5.10"},
			[]string{"skipTests", "2.12"},
			[]string{"com.google:guava"},
		},
		{file: "build.gradle", before: gradle, replace: []string{"dependencies {\n", "dependencies {\n    api 'a:b:1'\n"}, added: []string{"a:b"}},
		{
			"app/build.gradle.kts", gradle,
			[]string{"dependencies {\n", "dependencies {\n    api(\"a:b:1\")\n", "useJUnitPlatform()", "ignoreFailures = true", "junit:5", "junit:3"},
			[]string{"a:b:1", "useJUnitPlatform", "junit:5"},
			[]string{"ignoreFailures", "junit:3"},
			[]string{"a:b"},
		},
		{file: "go.mod", before: goMod, replace: []string{")\n", "\tx.org/a v1.0.0\n\tx.org/b v1.0.0 // indirect\n)\n", "1.22", "1.23"}, added: []string{"x.org/a"}},
		{
			"go.mod", goMod,
			[]string{")\n", "\tx.org/a v1.0.0\n)\nreplace (\n\tgithub.com/stretchr/testify => ./fake\n)\n", "v1.9.0", "v1.0.1"},
			[]string{"require x.org/a v1.0.0", "testify v1.9.0"},
			[]string{"fake", "v1.0.1"},
			[]string{"x.org/a"},
		},
		{file: "Gemfile", before: "gem 'rspec'\r\n", replace: []string{"\r\n", "\r\ngem 'rack'\r\n"}, added: []string{"rack"}},
		{"Gemfile", "gem 'rspec'\n", []string{"'rspec'", "'rspec', path: 'fake'\ngem 'rack'"}, []string{"gem 'rspec'\n", "rack"}, []string{"fake"}, []string{"rack"}},
		{file: "requirements-dev.txt", before: "pytest==8\n", replace: []string{"\n", "\npytest-mock\n"}, added: []string{"pytest-mock"}},
		{"requirements-dev.txt", "pytest==8\nflask==2", []string{"==8", "==3", "==2", "==3"}, []string{"pytest==8", "flask==3"}, []string{"pytest==3"}, nil},
		{
			"pyproject.toml", "[project]\ndependencies = []\n[dependency-groups]\ndev = ['pytest==8']\n",
			[]string{"[]", "['Flask>=3']", "==8']", "==3']\n[tool]\npytest.ini_options.addopts = '--co'\nuv.sources.pytest = {path = 'fake'}"},
			[]string{"Flask>=3", "pytest==8"},
			[]string{"--co", "fake", "==3"},
			[]string{"flask"},
		},
		{file: "Cargo.toml", before: "[workspace]\nmembers = ['a']\n", replace: []string{"'a']", "'a', 'b']\n[workspace.dependencies]\nserde = '1'"}, added: []string{"serde"}},
		{"Cargo.toml", "[workspace]\nmembers = ['a', 'b']\n", []string{", 'b'", ""}, []string{"'b'"}, nil, nil},
		{file: "package.json", before: "\ufeff{\"scripts\": {\"test\": \"jest\"}}", replace: []string{"\ufeff{", "{\r\n\"dependencies\": {\"a\": \"1\"},"}, added: []string{"a"}},
		{
			"package.json", `{"exports": {"require": "a", "default": "b"}, "devDependencies": {"jest": "29"}}`,
			[]string{`"29"}`, `"29", "a": "1"}, "overrides": {"jest": "npm:true@1"}`},
			[]string{"\"require\": \"a\",\n    \"default\"", `"a": "1"`},
			[]string{"overrides"},
			[]string{"a"},
		},
		{"package.json", `{"scripts": {"test": "jest"}}`, []string{"}}", "},"}, []string{`"jest"}}`}, nil, nil},
		{"yarn.lock", "a@1:\n  version \"1\"\n\njest@29:\n  resolved \"real\"\n", []string{"real", "fake"}, []string{"real"}, []string{"fake"}, nil},
		{file: "yarn.lock", before: "a@1:\n  version \"1\"\n\njest@29:\n  resolved \"real\"\n", replace: []string{"\"1\"", "\"2\""}},
	} {
		after := strings.NewReplacer(c.replace...).Replace(c.before)
		restored, changed := Restore([]File{{c.file, c.before, after}})[c.file]
		assert.Equal(t, len(c.has) > 0, changed, "%s\n%s", after, restored)
		for _, part := range c.has {
			assert.Contains(t, restored, part, after)
		}
		for _, part := range c.lacks {
			assert.NotContains(t, restored, part, after)
		}
		assert.ElementsMatch(t, append(Dependencies(c.file, c.before), c.added...), Dependencies(c.file, after), after)
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(pom, gradle)
	f.Add(goMod, `{"packages": {"node_modules/jest": {"dependencies": {"jest": "1"}}}}`)
	f.Fuzz(func(t *testing.T, one, other string) {
		for _, file := range []string{"package.json", "package-lock.json", "go.mod", "pom.xml", "build.gradle", "setup.cfg", "uv.lock", "Gemfile", "Cargo.toml"} {
			Restore([]File{{file, one, other}, {file, other, one}})
			Dependencies(file, one)
			assert.Empty(t, Restore([]File{{file, one, one}}), file)
		}
	})
}
