package redact

import (
	"encoding/base64"
	"strings"
)

// lookahead is how far a rule may read before it decides. With that bound, and by
// going on after whatever was found, the search takes linear time.
const lookahead = 256

// shape is a kind of token that its issuer marks with a prefix.
type shape struct {
	prefix string
	clue   int  // where in the prefix its first clue is
	least  int  // the length of the shortest rest
	common bool // words and names have the prefix too
}

var shapes = [...]shape{
	{"sk-ant-", 2, 8, false},
	{"sk-proj-", 2, 8, false},
	{"sk-", 2, 16, true},
	{"sk_live_", 2, 16, false},
	{"sk_test_", 2, 16, true},
	{"rk_live_", 2, 16, true},
	{"ghp_", 3, 16, false},
	{"gho_", 3, 16, false},
	{"ghu_", 3, 16, false},
	{"ghs_", 3, 16, false},
	{"ghr_", 3, 16, false},
	{"github_pat_", 6, 16, false},
	{"glpat-", 5, 16, false},
	{"xox?-", 4, 10, false},
	{"xapp-", 4, 16, true},
	{"AKIA", 0, 16, false},
	{"ASIA", 0, 16, true},
	{"AIza", 0, 30, false},
	{"npm_", 3, 30, true},
	{"hf_", 2, 30, true},
	{"pypi-AgE", 4, 30, false},
}

func (sh *shape) begins(s string) bool {
	if len(s) < len(sh.prefix)+sh.least {
		return false
	}
	for i := range len(sh.prefix) {
		if s[i] != sh.prefix[i] && sh.prefix[i] != '?' {
			return false
		}
	}
	return isWord(s[len(sh.prefix)-2])
}

// token finds a token whose prefix has its first clue at i.
func token(s string, i int) span {
	for n := range shapes {
		sh := &shapes[n]
		start := i - sh.clue
		if start < 0 || s[start] != sh.prefix[0] || !sh.begins(s[start:]) {
			continue
		}
		rest := start + len(sh.prefix)
		seen := s[rest:skip(s, rest, lookahead, isWord)]
		if len(seen) < sh.least || sh.common && (!startsWord(s, start) || !random(seen)) {
			continue
		}
		return span{start, start, skip(s, rest, len(s), isWord)}
	}
	return span{}
}

// random tells a generated string from a name such as npm_config_user_agent.
func random(s string) bool {
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= 16 || len(part) >= 8 && hasDigit(part) {
			return true
		}
	}
	return false
}

// webToken finds a JSON Web Token, whose J is at i.
func webToken(s string, i int) span {
	start := i - 2
	if start < 0 || s[start:i] != "ey" || !startsWord(s, start) {
		return span{}
	}
	dot := skip(s, i, 8*lookahead, isWord)
	if dot-start < 10 || !strings.HasPrefix(s[dot:], ".") || skip(s, dot+1, 8, isWord) < dot+9 {
		return span{}
	}
	end := skip(s, dot, len(s), func(c byte) bool { return isWord(c) || c == '.' })
	return span{start, start, start + len(strings.TrimRight(s[start:end], "."))}
}

// scheme finds what follows Bearer or Basic, unless it is prose.
func scheme(s string, i int) span {
	basic := strings.HasPrefix(s[i:], "Basic ")
	if !basic && !strings.HasPrefix(s[i:], "Bearer ") {
		return span{}
	}
	start := i + strings.IndexByte(s[i:], ' ') + 1
	end := skip(s, start, len(s), func(c byte) bool { return isName(c) || isBase64(c) || c == '~' })
	value := strings.TrimRight(s[start:end], ".")
	secret := len(value) >= 20 || len(value) >= 8 && hasDigit(value)
	if basic {
		pair, err := base64.StdEncoding.DecodeString(value)
		secret = err == nil && len(value) >= 8 && strings.Contains(string(pair), ":") &&
			!strings.ContainsFunc(string(pair), func(r rune) bool { return r < ' ' || r == '\uFFFD' })
	}
	if !secret {
		return span{}
	}
	return span{i, start, start + len(value)}
}

// urlPassword finds the password of a URL whose "://" is at i.
func urlPassword(s string, i int) span {
	from := i + len("://")
	host := s[from:skip(s, from, len(s), func(c byte) bool { return isBare(c) && c != '/' })]
	colon := strings.IndexByte(host, ':')
	at := strings.LastIndexByte(host, '@')
	if colon < 0 || at < colon || reference(host[colon+1:at]) {
		return span{}
	}
	return span{i, from + colon + 1, from + at}
}
