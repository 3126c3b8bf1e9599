//go:build unix

package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-deckent/git-deckent/testdata/testrepo"
)

// waitLimit is how long a test waits for what should happen at once.
const waitLimit = 90 * time.Second

// page is a tab of a real Chromium.
type page struct {
	t    testing.TB
	ctx  context.Context
	site *site

	mu       sync.Mutex
	expected []string
}

// browse opens the link that the server printed. An error in the page's console
// fails the test, and that includes whatever its security policy blocks.
func (s *site) browse() *page {
	program := testrepo.Need(s.t, "chromium")
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WindowSize(1360, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(waitLimit),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// The browser's own toolbar is made of pages too, and they are slower to load than ours.
		chromedp.Flag("disable-features", "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton"),
	}
	for _, name := range []string{"quic", "background-networking", "component-update", "sync", "dev-shm-usage", "extensions"} {
		options = append(options, chromedp.Flag("disable-"+name, true))
	}
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	s.t.Cleanup(cancel)
	return s.openTab(ctx)
}

func (s *site) openTab(browser context.Context) *page {
	ctx, cancel := chromedp.NewContext(browser)
	require.NoError(s.t, chromedp.Do(ctx))
	p := &page{t: s.t, ctx: ctx, site: s}
	console := chromedp.Console(ctx)
	var complaints []string
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			if (message.Type == "error" || message.Type == "exception") && !p.expects(message.Text) {
				complaints = append(complaints, fmt.Sprint(message, " at ", message.URL))
			}
		}
	})
	s.t.Cleanup(func() {
		cancel()
		reading.Wait()
		assert.Empty(s.t, complaints, "errors in the browser's console")
	})
	// Without a desktop, no tab is sure to have the focus.
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	require.NoError(s.t, err)
	p.do(chromedp.Navigate(s.link))
	p.waitFor("main")
	return p
}

// expectErrors allows, from now on, console errors that contain one of the
// texts. The browser logs one for each refused request, with its status.
func (p *page) expectErrors(texts ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = append(p.expected, texts...)
}

func (p *page) expects(message string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.expected, func(text string) bool { return strings.Contains(message, text) })
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, waitLimit)
	defer cancel()
	require.NoError(p.t, chromedp.Do(ctx, steps...))
}

// eval returns the value of a JavaScript expression, or of the promise that it gives.
func eval[T any](p *page, expression string) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, waitLimit)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err, expression)
	return value
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// visit goes to an address such as "#/projects".
func (p *page) visit(hash string) { eval[string](p, "location.hash = "+quote(hash)) }

// until waits for a JavaScript expression to be truthy.
func (p *page) until(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(waitLimit); !eval[bool](p, "(async () => Boolean("+expression+"))()"); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nthe page says:\n%s", expression, p.text("body"))
		}
	}
}

// element is an expression for the first visible match that contains the texts.
func element(selector string, texts ...string) string {
	wanted, _ := json.Marshal(append([]string{}, texts...))
	return fmt.Sprintf("[...document.querySelectorAll(%s)].find(e => e.checkVisibility() && %s.every(text => e.textContent.includes(text)))",
		quote(selector), wanted)
}

// waitFor waits for a visible element that contains the texts.
func (p *page) waitFor(selector string, texts ...string) {
	p.t.Helper()
	p.until(element(selector, texts...))
}

func (p *page) waitGone(selector string, texts ...string) {
	p.t.Helper()
	p.until("!" + element(selector, texts...))
}

// click clicks the first such element, once it is there and enabled. It finds
// and clicks in one step, since a live page may move the element in between.
func (p *page) click(selector string, texts ...string) {
	p.t.Helper()
	p.until("(e => e && !e.disabled && e.ariaDisabled !== 'true' && (e.focus(), e.click(), true))(" + element(selector, texts...) + ")")
}

// fill types into a field, over what it holds.
func (p *page) fill(selector, text string) {
	p.t.Helper()
	p.until("(e => e && (e.focus(), e.select(), document.execCommand('insertText', false, " + quote(text) + ")))(" + element(selector) + ")")
}

// stallReads keeps the page behind: it hears no more of any read, not even of one that is under way.
func (p *page) stallReads() {
	p.until(`((request, json) => {
		const never = () => new Promise(() => {});
		Response.prototype.json = never;
		window.fetch = (url, options) => options.method === "POST" ? request(url, options).then(reply => Object.assign(reply, {json})) : never();
		return true;
	})(fetch, Response.prototype.json)`)
}

// press types as a keyboard does. chromedp.KeyEvent sends a key's text apart
// from its going down, so a shortcut would also be typed into the field it opens.
func (p *page) press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		if len(events) == 3 {
			events[0].Text = events[1].Text
			events = slices.Delete(events, 1, 2)
		}
		for _, event := range events {
			_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event)
			require.NoError(p.t, err)
		}
	}
}

func (p *page) text(selector string) string {
	p.t.Helper()
	return eval[string](p, "document.querySelector("+quote(selector)+").innerText")
}

// screenshot checks that the view fits a desk and a phone without scrolling
// sideways. If SCREENSHOTS names a folder, it saves NAME-light.png,
// NAME-dark.png and NAME-phone.png there.
func (p *page) screenshot(name string) {
	p.t.Helper()
	for _, look := range []struct {
		name, theme   string
		width, height int64
	}{{"phone", "light", 390, 844}, {"dark", "dark", 1360, 860}, {"light", "light", 1360, 860}} {
		p.do(chromedp.EmulateViewport(look.width, look.height))
		eval[string](p, "document.documentElement.dataset.theme = "+quote(look.theme))
		assert.LessOrEqual(p.t, eval[int64](p, "document.documentElement.scrollWidth"), look.width, "%s overflows (%s)", name, look.name)
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			// What sticks to the window would otherwise lie in the middle of the picture.
			scrolled := eval[float64](p, "(y => (scrollTo(0, 0), y))(scrollY)")
			picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
			require.NoError(p.t, err)
			eval[bool](p, fmt.Sprintf("(scrollTo(0, %f), true)", scrolled))
			require.NoError(p.t, os.MkdirAll(dir, 0o777))
			require.NoError(p.t, os.WriteFile(filepath.Join(dir, name+"-"+look.name+".png"), picture, 0o666))
		}
	}
}
