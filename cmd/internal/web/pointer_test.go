//go:build unix

package web_test

import (
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// point is a place in the window.
type point struct{ X, Y float64 }

// centreOf waits for a visible element that contains the texts, and returns its middle.
func (p *page) centreOf(selector string, texts ...string) point {
	p.t.Helper()
	p.until("window.found = " + element(selector, texts...) + "?.getBoundingClientRect()")
	return eval[point](p, "({X: found.x + found.width / 2, Y: found.y + found.height / 2})")
}

// waitUnder waits until the element at a point lies in one that contains the text.
func (p *page) waitUnder(at point, selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf("document.elementFromPoint(%f, %f).closest(%s)?.textContent.includes(%s)", at.X, at.Y, quote(selector), quote(text)))
}

func (p *page) sendMouse(event input.DispatchMouseEventParams) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, event)
	require.NoError(p.t, err)
}

func (p *page) movePointer(to point) {
	p.t.Helper()
	p.sendMouse(input.DispatchMouseEventParams{Type: "mouseMoved", X: to.X, Y: to.Y})
}

// clickAt presses the mouse's button, and does not move it. A count of 2 is the second half of a double click.
func (p *page) clickAt(at point, count int64) {
	p.t.Helper()
	p.sendMouse(input.DispatchMouseEventParams{Type: "mousePressed", X: at.X, Y: at.Y, Button: "left", ClickCount: count})
	p.sendMouse(input.DispatchMouseEventParams{Type: "mouseReleased", X: at.X, Y: at.Y, Button: "left", ClickCount: count})
}

// repeatEnter sends what a keyboard does while Enter is held down.
func (p *page) repeatEnter() {
	p.t.Helper()
	event := input.DispatchKeyEventParams{Type: "keyDown", Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, AutoRepeat: new(true)}
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, event)
	require.NoError(p.t, err)
}

// holdClock stops the clock by which the page tells that a button has just moved. Only passTime moves it on.
func (p *page) holdClock() {
	eval[bool](p, "window.heldTime = performance.now(), performance.now = () => heldTime, true")
}

// passTime lets the page draw what has changed, and then makes that a minute old.
func (p *page) passTime() {
	eval[float64](p, "new Promise(requestAnimationFrame).then(() => window.heldTime += 60_000)")
}

// recordPosts returns a func that gives the last step of each path that the page has posted to since.
func (p *page) recordPosts() (posts func() []string) {
	eval[bool](p, `window.posts = [], window.fetch = (request => (url, options) => {
		if (options?.method === "POST") posts.push(url.split("?")[0].split("/").at(-1));
		return request(url, options);
	})(fetch), true`)
	return func() []string { return eval[[]string](p, "posts") }
}

// tapAt touches the screen with a finger.
func (p *page) tapAt(at point) {
	p.t.Helper()
	for _, event := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}},
		{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, event)
		require.NoError(p.t, err)
	}
}
