package report

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"lymer/internal/event"
)

func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		const reason = "needs chromium on PATH"
		if os.Getenv("LYMER_REQUIRE_BROWSER") != "" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	limited, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	allocator, stop := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(stop)
	browser, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A tab shows the report of one hunt.
type tab struct {
	*testing.T
	ctx context.Context
}

// open fails the test if the page throws, breaks its own policy or requests anything.
func open(t *testing.T, browser context.Context, h *Hunt) tab {
	address := &url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(written(t, h), pageName))}
	ctx, closeTab := chromedp.NewContext(browser)
	var complaint atomic.Value
	t.Cleanup(func() {
		closeTab()
		if text := complaint.Load(); text != nil {
			t.Error(text)
		}
	})
	if err := chromedp.Listen(ctx, func(ev any) {
		switch ev := ev.(type) {
		case *runtime.EventExceptionThrown:
			complaint.Store("the page threw " + ev.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			complaint.Store("the browser logged " + ev.Entry.Text)
		case *network.EventRequestWillBeSent:
			if !strings.HasSuffix(ev.Request.URL, pageName) {
				complaint.Store("the page requested " + ev.Request.URL)
			}
		}
	}); err != nil {
		t.Fatal(err)
	}
	p := tab{t, ctx}
	p.do(chromedp.Navigate(address.String()))
	p.await(`document.querySelector("h1")`)
	return p
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func (p tab) await(condition string) {
	p.Helper()
	if _, err := chromedp.Run(p.ctx, chromedp.Poll[bool]("!!("+condition+")", chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		p.Fatalf("waiting for %s: %v", condition, err)
	}
}

func (p tab) evaluate(expression string) string {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		p.Fatal(err)
	}
	return value
}

func (p tab) text() string { return p.evaluate("document.body.innerText") }

// unfold opens everything, and waits for what that reveals.
func (p tab) unfold() {
	p.await(`[...document.querySelectorAll("details")].filter(d => (d.open = true) && d.children.length < 2).length === 0`)
}

func TestInBrowser(t *testing.T) {
	browser := startBrowser(t)

	t.Run("evidence is one click away", func(t *testing.T) {
		p := open(t, browser, sampleHunt())
		wantAll(t, p.text(), "1 incident needs attention", "A backdoor account on ws-14", "Persistence", "Local Account", "Exposed secrets")
		p.do(chromedp.Click(chromedp.CSS("#incident-1-step-2 summary")))
		p.await(`document.querySelector(".evidence")`)
		wantAll(t, p.text(), "User added", "by Lymer", "net user eve [masked-password] /add", "logs/Security.evtx, record 2")
	})

	t.Run("the graph leads to a step, and the keyboard follows", func(t *testing.T) {
		p := open(t, browser, sampleHunt())
		p.do(chromedp.Click(chromedp.CSS(".graph a")))
		p.await(`document.querySelector("#incident-1-step-2 .evidence")`)
		p.do(chromedp.KeyEvent(kb.Enter))
		p.await(`!document.querySelector(".evidence")`)
	})

	t.Run("a large graph is drawn between hosts, and then for each", func(t *testing.T) {
		h := sampleHunt()
		graph := &h.Incidents[0].Graph
		for i, host := range slices.Concat(slices.Repeat([]string{"ws-14"}, 6), slices.Repeat([]string{"db-2"}, 6)) {
			name := "tool" + digits(i)
			graph.Edges = append(graph.Edges, event.Edge{From: graph.Nodes[len(graph.Nodes)-1].ID, To: name, Label: "started"})
			graph.Nodes = append(graph.Nodes, event.Entity{ID: name, Kind: "process", Label: name, Host: host})
		}
		p := open(t, browser, h)
		if between := p.evaluate(`document.querySelector(".canvas").textContent`); !strings.Contains(between, "db-2") || strings.Contains(between, "tool") {
			t.Errorf("between hosts: %s", between)
		}
		wantAll(t, p.text(), "tool5")
		p.do(chromedp.Click(chromedp.CSS(".tabs button:last-child")))
		p.await(`document.body.innerText.includes("tool11") && !document.body.innerText.includes("tool5")`)
	})

	t.Run("hostile text stays text", func(t *testing.T) {
		p := open(t, browser, hostileHunt(hostileText))
		p.unfold()
		wantAll(t, p.text(), `</script><!--<img src=x onerror=alert(1)>`, `\u202eexe.txt`)
		if strings.ContainsAny(p.text(), "\x1b\u202e") {
			t.Error("a control character is shown as itself")
		}
		if made := p.evaluate(`document.querySelectorAll('img, a:not([href^="#"]), #page script').length`); made != "0" {
			t.Errorf("log text made %s elements", made)
		}
	})

	t.Run("a narrow screen does not scroll sideways", func(t *testing.T) {
		p := open(t, browser, hostileHunt(strings.Repeat("W", 300)))
		p.do(chromedp.EmulateViewport(360, 740))
		p.unfold()
		if excess := p.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"); excess != "0" {
			t.Errorf("%s pixels too wide", excess)
		}
	})

	t.Run("light and dark", func(t *testing.T) {
		const background = "getComputedStyle(document.body).backgroundColor"
		p := open(t, browser, sampleHunt())
		before := p.evaluate(background)
		if p.do(chromedp.Click(chromedp.CSS("#theme"))); p.evaluate(background) == before {
			t.Errorf("the background stayed %s", before)
		}
	})

	t.Run("an empty result explains itself", func(t *testing.T) {
		wantAll(t, open(t, browser, quietHunt()).text(), "No incident found", "1 rule had no data", "windows/dns_query", "Security")
		wantAll(t, open(t, browser, incompleteHunt()).text(), "the hunt is incomplete", "chunk 3: bad signature")
		wantAll(t, open(t, browser, &Hunt{}).text(), "No event could be read")
	})
}
