//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWhatIsNewLandsAfterARevert(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "")
	s.runCoder("One", "one", "1\n")
	s.deckent("land", "000-001")
	s.repo.Git("revert", "--no-edit", "HEAD")
	reverted := s.tip()
	s.repo.At(s.deckent("path", "000-001")).Write("two", "2\n")

	p := s.openLanding("000-001")
	p.click(landing+"button", "Land only what is new…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Landed 000-001")
	assert.Equal(t, "two", s.repo.Git("diff", "--name-only", reverted, "main"))
}

func TestASquashedLandingIsTriedAgainWithItsOptions(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", countedCheck)
	s.work(s.repo, "Count", "for file in one two; do touch $file; git add $file; git commit -qm \"Add $file\"; done")
	s.repo.Commit("Add the rival", "rival", "2\n")
	p := s.openLanding("000-001")
	p.expectErrors("409")
	p.click(landing+"button", "Land…")
	p.waitFor("dialog .land-tasks", "Its commits as they are", "Add one", "Add two")
	p.click("dialog summary", "Options")
	p.click("dialog [name=squash]")
	p.click("dialog button", "Show the plan")
	p.waitFor("dialog .land-tasks", "One commit")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Nothing has landed", "breaks these checks")

	s.repo.Git("revert", "--no-edit", "HEAD")
	before := s.tip()
	p.click(landing+"button", "Try again…")
	p.waitFor("dialog .land-tasks", "One commit")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Landed 000-001")
	assert.Equal(t, "1", s.repo.Git("rev-list", "--count", before+"..main"))
	assert.Equal(t, "one\ntwo", s.repo.Git("diff", "--name-only", before, "main"))
}

func TestTheRestLandWithoutTheTaskThatBreaksTheChecks(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig+countedCheck)
	s.deckent("run", "One\nDO: echo 1 >one")
	s.deckent("run", "Rival\nDO: echo 'x = 1  # noqa' >rival; cp rival rival.py")
	before := s.tip()
	p := s.browseTo("/review")
	p.expectErrors("409")
	p.waitToLand("000-001", "000-002")
	assert.Equal(t, []string{"000-002", "000-001"}, p.texts(".br-title code"), "a task with a concern is read first")

	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing+".land-obstacle", "breaks these checks")
	assert.Contains(t, p.text(landing), "000-002 breaks these checks", "the tasks land in the order in which the briefing tries them")
	p.click(landing+"button", "Land the rest…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Landed 000-001 on main")
	assert.Equal(t, "one", s.repo.Git("diff", "--name-only", before, "main"))
}

func TestALandingIsNotOfferedAgainWhileItsResultIsOnTheWay(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, "")
	s.runCoder("One", "one", "1\n")
	p := s.openLanding("000-001")
	p.click(landing+"button", "Land…")
	// Reads wait for the test, and the landing's own reply is noted once the page has drawn it.
	p.until(`window.fetch = ((request, held) => async (url, options) => {
		if (options?.method !== "POST") await held;
		const response = await request(url, options);
		const body = await response.json();
		if (options?.method === "POST" && url.startsWith("/api/land?")) setTimeout(() => requestAnimationFrame(() => window.hasReply = true));
		return Object.assign(response, {json: async () => body});
	})(fetch, new Promise(resolve => window.letRead = resolve))`)
	p.click("dialog button", "Land on main")
	p.until("window.hasReply")
	assert.NotContains(t, p.text(landing), "can land")
	p.until("(letRead(), true)")
	p.waitFor(landing, "Landed 000-001")
}

func TestAResolvedTaskCanLandAfterTheOneBeneathItIsReverted(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig, "list", "start\n")
	s.deckent("run", "A\nDO: echo a >>list")
	s.deckent("run", "B\nDO: echo b >>list\nRESOLVE: printf '%s\\n' start a b >list")
	s.deckent("land", "000-001", "000-002", "--resolve")
	s.deckent("land", "000-001")
	s.repo.Git("revert", "--no-edit", "HEAD")

	p := s.openLanding("000-002")
	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Landed 000-002")
	assert.Equal(t, "start\nb\n", s.repo.Read("list"))
}

func TestABriefingDoesNotOfferWhatHasLandedOnANewBranch(t *testing.T) {
	t.Parallel()
	s := newSite(t, "deckent.toml", doerConfig, "DIRECTIVES.md", "## Task 1: One\nDO: echo 1 >one\n\n## Task 2: Two\nDO: echo 2 >two\n")
	s.deckent("start")
	s.deckent("land", "001-001", "--branch", "fix/one")
	p := s.browseTo("/sprints/sprint-001/review")
	p.waitToLand("001-002")
	p.waitFor("[data-row=Published] li", "001-001", "on branch fix/one")
	p.click(landing+"button", "Undo…")
	p.click("dialog button", "Take it back")
	p.waitToLand("001-001", "001-002")
}
