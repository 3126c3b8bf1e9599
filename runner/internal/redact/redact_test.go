package redact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The samples are put together here so that no scanner takes them for real.
const (
	body  = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	begin = "-----BEGIN RSA " + "PRIVATE KEY-----"
	end   = "-----END RSA " + "PRIVATE KEY-----"
)

// In each of these, the part between « and » is to be hidden.
var secrets = []string{
	"key «sk-" + body + "».", "«sk-ant-api03-" + body + "»", "«ghp_" + body + "»", "x«ghs_" + body + "»",
	"«github_pat_11_" + body + "»", "«glpat-" + body + "»", "«xoxb-12-" + body + "»", "«npm_" + body + "»",
	"«AKIA" + "0123456789ABCDEF»", "«ASIA" + "0123456789ABCDEF»", "«AIza" + body + "»",
	"\x1b[31m«sk-" + body + "»\x1b[0m", `"a\n«sk-` + body + `»"`, "«eyJ" + body + ".eyJ" + body + "." + body + "».",
	"Authorization: «Bearer abc»\nnext", "curl -H 'authorization: «token abc»' x", "sent Bearer «abc123def»",
	"Basic «dXNlcjpwYXNz»", "> Set-Cookie: «a=\"b\"; c=d»\r\n", "postgres://me:«p@ss»@db:5432/x", "redis://:«pw»@db",
	"DB_PASSWORD=«a&b;c» make", "export API_KEY_STAGING='«two words»'", "AWS_SECRET_ACCESS_KEY=«a/b+c»",
	"x --password «swordfish» -v", "x --api-key=«abc»", `x --token "«a b»"`, "/x?access_token=«abc»&page=2",
	`{"apiKey":"«a\"b»","n":1}`, `{\"client_secret\": \"«abc»\"}`, `{"password": «123456»`, `env["TOKEN"] = "«abc»"`,
	"db:\n  password: «correct horse»\n  port: 1", "  - token: «abcdef» # note", "secret = «abc123»",
	"using password: «swordfish»", "got token: «abc123def» today", "//host/:_authToken=«abc»", "password=«secret»",
	"a\n«" + begin + "\n" + body + "\n" + body + "\nAb==\n" + end + "»\nb",
	"+«" + begin + "\r\n+" + body + "\r\n+Ab==\r\n+" + end + "»",
	`{"k":"«` + begin + `\n` + body + `\n` + end + `»\n"}`,
	"«" + begin + "»\nis how a key starts.",
}

var ordinaryTexts = []string{
	"commit 3f786850e387550fdab836ed7e6dc881de23001b", "123e4567-e89b-12d3-a456-426614174000",
	"h1:QS17AXv0o19V55BJFPpKhU/s6KC71nXvJZkjIvCyTYg=", "task-001-001", "agentdeck/task-001-001-20260101120000",
	"/src/token/secret.go:12:3: undefined", "go/token: not found", `"input_tokens": 100`, "MAX_TOKENS=4096",
	"The token is refreshed when the password changes.", "unexpected token: foo", "Basic authentication, Bearer tokens",
	"token := next()", `password = os.Getenv("X")`, "if token == other {", "Token: token,", "password: string;",
	"secret = cfg.Secret", "login(password=password)", `Print("Password: ")`, "TOKEN=$GITHUB_TOKEN", "token: ${{ secrets.X }}",
	"TOKEN_FILE=/run/x", "PWD=/work", "--- PASS: TestToken (0.00s)", "--token string   the token", "--password-stdin x",
	"https://example.com:8080/a@b", "ssh://git@example.com/x", "npm_config_user_agent_and_some_more_words", "sk-learn-is-a-library-name",
	"password:\n  file: x", `"token": null`, `"token": ""`, "Token::new", "-----BEGIN CERTIFICATE-----\n" + body + "\n",
}

func TestCredentialsAreHidden(t *testing.T) {
	for _, sample := range secrets {
		before, rest, _ := strings.Cut(sample, "«")
		hidden, after, _ := strings.Cut(rest, "»")
		assert.Equal(t, before+Mask+after, strings.TrimSuffix(Text(before+hidden+after+"\n"), lineEnd(hidden, after)), sample)
	}
}

// lineEnd is the ending that the sample's last line has after redaction.
func lineEnd(hidden, after string) string {
	if after == "" && strings.Contains(hidden, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func TestOrdinaryOutputStays(t *testing.T) {
	for _, text := range ordinaryTexts {
		assert.Equal(t, text, Text(text))
	}
}

func TestOwnVariablesAreHiddenAnywhere(t *testing.T) {
	saved := ownLiterals
	t.Cleanup(func() { ownLiterals = saved })
	ownLiterals = func() []string {
		return secretValues([]string{"A_TOKEN=plainword", "B_SECRET=short", "HOME=/home/someone", "C_PASSWORD=first line\nsecond line"})
	}
	assert.Equal(t, "x[REDACTED]y short /home/someone [REDACTED]", Text("xplainwordy short /home/someone second line"))
}

func FuzzTextIsIdempotent(f *testing.F) {
	for _, text := range append(ordinaryTexts, secrets...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := Text(text)
		assert.Equal(t, once, Text(once))
	})
}

// The speed should not fall as the text grows, even on text that keeps almost matching.
func BenchmarkText(b *testing.B) {
	for name, unit := range map[string]string{
		"log":    "2026-01-02T10:11:12Z ok  example.com/shop/cart-items 0.012s coverage: 81.0% of statements\n",
		"nearly": "token=f(sk-a-eyJ://--token-",
	} {
		for _, size := range []int{64 << 10, 4 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Text(text)
				}
			})
		}
	}
}
