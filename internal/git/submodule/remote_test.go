package submodule

import "testing"

func TestResolveURL(t *testing.T) {
	for _, test := range []struct{ origin, url, want string }{
		{"https://example.com/team/app.git", "../lib.git", "https://example.com/team/lib.git"},
		{"https://example.com/team/app/", "../../other/lib", "https://example.com/other/lib"},
		{"git@example.com:team/app", "../lib", "git@example.com:team/lib"},
		{"git@example.com:team/app", "../../other/lib", "git@example.com:other/lib"},
		{"/src/app", "./lib", "/src/app/lib"},
		{"/src/app", "https://example.com/lib", "https://example.com/lib"},
	} {
		if got := ResolveURL(test.origin, test.url); got != test.want {
			t.Errorf("ResolveURL(%q, %q) = %q, want %q", test.origin, test.url, got, test.want)
		}
	}
}
