package pulls

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/internal/git/objects"
	"github.com/git-deckent/git-deckent/state"
)

// maxTemplateBytes is the size of the largest template that is used.
const maxTemplateBytes = 16 << 10

// template reads the repository's template for pull requests. It is the target's, since a task could write its own.
func (p *Publisher) template(ctx context.Context) (string, error) {
	target, err := p.Runner.Repo.FirstRef(ctx, p.Base.Tracking(p.BaseBranch))
	if err != nil || target.ID == "" {
		return "", err
	}
	store := objects.Store{CommonDir: p.Runner.Repo.CommonDir}
	files, err := store.Files(ctx, target.ID)
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(files, func(_ string, entry objects.Entry) bool { return !entry.Regular() })
	path := templateAmong(slices.Sorted(maps.Keys(files)))
	if path == "" {
		return "", nil
	}
	entry := files[path]
	sizes, err := store.Sizes(ctx, []string{entry.ID})
	if err != nil {
		return "", err
	} else if sizes[entry.ID] > maxTemplateBytes {
		p.Runner.Notice(state.Say("%s is left out, because it is larger than %d KiB", path, maxTemplateBytes>>10))
		return "", nil
	}
	text, err := store.Content(ctx, entry)
	return plainTemplate(text), err
}

// templateAmong looks where the forges do, in any letter case. Of a folder of templates it takes the only one.
func templateAmong(paths []string) string {
	const name = "pull_request_template"
	for _, folder := range []string{".forgejo/", ".gitea/", ".github/", "", "docs/"} {
		var inFolder []string
		for _, path := range paths {
			switch rest, fits := strings.CutPrefix(strings.ToLower(path), folder+name); {
			case !fits:
			case rest == ".md", rest == ".txt", rest == "":
				return path
			case strings.HasPrefix(rest, "/") && strings.HasSuffix(rest, ".md"):
				inFolder = append(inFolder, path)
			}
		}
		if len(inFolder) == 1 {
			return inFolder[0]
		}
	}
	return ""
}

// plainTemplate drops a byte order mark, carriage returns, and the front matter that Gitea reads.
func plainTemplate(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(text, "\ufffd"), "\ufeff"), "\r\n", "\n")
	matter, rest, found := strings.Cut(text, "\n---\n")
	if found && strings.HasPrefix(matter, "---\n") && (strings.Contains(matter, "\nname:") || strings.Contains(matter, "\ntitle:")) {
		text = rest
	}
	return strings.TrimSpace(text)
}
