package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-deckent/git-deckent/testdata/testforge"
)

// useForge is the script command "forge". With "!", the forge must refuse.
func useForge(ts *testscript.TestScript, negated bool, args []string) {
	f := ts.Value(forgeKey{}).(*scriptForge)
	f.ts = ts
	if len(args) > 0 && args[0] == "start" {
		f.start(args[1:])
		return
	}
	if len(args) == 0 || f.site == nil {
		ts.Fatalf("say 'forge start' first")
	}
	action, known := f.actions()[args[0]]
	given := len(args) - 1
	if !known || given < action.least || given > action.most {
		ts.Fatalf("no such use of forge: see testdata/script/README.md")
	}
	err := action.do(args[1:])
	if !negated {
		ts.Check(err)
	} else if err == nil {
		ts.Fatalf("unexpected success")
	}
}

// forgeAction takes between least and most arguments.
type forgeAction struct {
	least, most int
	do          func(args []string) error
}

func (f *scriptForge) actions() map[string]forgeAction {
	return map[string]forgeAction{
		"issue":        {3, 3, f.openIssue},
		"label":        {3, 3, func(a []string) error { return f.site.Label(a[0], f.number(a[1]), a[2]) }},
		"issue-open":   {1, 1, f.issueIsOpen},
		"await-closed": {1, 1, f.awaitClosed},
		"pulls":        {0, 0, f.printPulls},
		"edit":         {3, 3, func(a []string) error { return f.site.EditBody(a[0], f.number(a[1]), f.text(a[2])) }},
		"comment":      {3, 4, f.comment},
		"review":       {4, 4, func(a []string) error { return f.site.Review(a[0], f.number(a[1]), a[2], f.text(a[3])) }},
		"ci":           {3, 4, func(a []string) error { return f.site.Report(f.number(a[0]), a[1], a[2], f.text(argumentAt(a, 3))) }},
		"merge":        {2, 3, f.merge},
		"close":        {1, 1, func(a []string) error { return f.site.Close(testforge.Colleague, f.number(a[0])) }},
		"protect":      {1, 1, func(a []string) error { return f.site.Protect(a[0]) }},
		"fork":         {2, 2, func(a []string) error { return f.fork(a[0], a[1]) }},
		"clone":        {2, 2, func(a []string) error { return f.clone(a[0], a[1]) }},
		"down":         {0, 0, cannotFail(f.proxy.Down)},
		"up":           {0, 0, cannotFail(f.proxy.Up)},
		"fail":         {2, 3, f.fail},
		"drop":         {1, 1, func(a []string) error { return f.proxy.Drop(a[0]) }},
		"requests":     {0, 1, f.requests},
	}
}

func cannotFail(do func()) func([]string) error {
	return func([]string) error {
		do()
		return nil
	}
}

func argumentAt(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

func (f *scriptForge) number(arg string) int {
	number, err := strconv.Atoi(arg)
	f.ts.Check(err)
	return number
}

// text is the argument itself, or the content of the file that "file:PATH" names.
func (f *scriptForge) text(arg string) string {
	if path, ok := strings.CutPrefix(arg, "file:"); ok {
		return f.ts.ReadFile(path)
	}
	return arg
}

func (f *scriptForge) openIssue(args []string) error {
	number, err := f.site.OpenIssue(args[0], args[1], f.text(args[2]))
	fmt.Fprintln(f.ts.Stdout(), number)
	return err
}

func (f *scriptForge) issueIsOpen(args []string) error {
	open, err := f.site.IssueIsOpen(f.number(args[0]))
	f.ts.Check(err)
	if !open {
		return fmt.Errorf("issue %s is closed", args[0])
	}
	return nil
}

// awaitClosed is for an issue that a commit closes, which Gitea does in the background.
func (f *scriptForge) awaitClosed(args []string) error {
	for deadline := time.Now().Add(2 * time.Minute); f.issueIsOpen(args) == nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("issue %s stays open", args[0])
		}
	}
	return nil
}

func (f *scriptForge) printPulls([]string) error {
	pulls, err := f.site.Pulls()
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(f.ts.Stdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(append([]testforge.Pull{}, pulls...))
}

func (f *scriptForge) comment(args []string) error {
	if len(args) == 3 {
		return f.site.Comment(args[0], f.number(args[1]), "", 0, f.text(args[2]))
	}
	path, line, _ := strings.Cut(args[2], ":")
	return f.site.Comment(args[0], f.number(args[1]), path, f.number(line), f.text(args[3]))
}

func (f *scriptForge) merge(args []string) error {
	return f.site.Merge(testforge.Colleague, f.number(args[0]), args[1], argumentAt(args, 2) == "delete")
}

func (f *scriptForge) fail(args []string) error {
	times := -1
	if len(args) == 3 {
		times = f.number(args[2])
	}
	return f.proxy.Fail(args[0], f.number(args[1]), times)
}

func (f *scriptForge) requests(args []string) error {
	if argumentAt(args, 0) == "clear" {
		f.proxy.ClearRequests()
	}
	_, err := fmt.Fprint(f.ts.Stdout(), f.proxy.Requests())
	return err
}
