//go:build unix

package web_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALandingThatTheServersStopInterruptedCanBeMadeAfterItsRestart(t *testing.T) {
	t.Parallel()
	s := newReviewSite(t, countedCheck)
	s.runCoder("One", "one", "1\n")
	s.repo.Commit("Move on", "other", "new\n")
	before := s.tip()
	p := s.openLanding("000-001")
	p.expectErrors("ERR_", "401", "503")
	release := s.holdWorker("check")
	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing+"[data-status=started]", "tests")
	s.stop()
	p.waitFor(landing+"[role=alert]", "server")
	assert.Equal(t, before, s.tip())

	release()
	s.start()
	p.visit("#" + s.url.Fragment)
	p.waitFor(landing+"button", "Land…")
	p.waitGone(landing + "[role=alert]")
	p.click(landing+"button", "Land…")
	p.click("dialog button", "Land on main")
	p.waitFor(landing, "Landed 000-001")
}
