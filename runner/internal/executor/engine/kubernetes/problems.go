package kubernetes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/runner/internal/executor/engine"
	"github.com/git-deckent/git-deckent/runner/internal/lazy"
	"github.com/git-deckent/git-deckent/runner/internal/message"
	"github.com/git-deckent/git-deckent/runner/internal/proc"
)

// What kubectl and the cluster say. They give no codes.
var (
	// noise is kubectl's log, which repeats its error, and the cluster's warnings.
	noise = lazy.Compile(`(?m)^([EWI]\d{4} \d\d:\d\d:\d\d|Warning: ).*\n?`)
	// errorStart comes before the words of the server.
	errorStart = lazy.Compile(`^(error: |Error from server( \(\w+\))?: |Error creating: |error when creating "STDIN": |failed to create job: |error validating "STDIN": |error validating data: )+`)
	// offersNoValidation is kubectl's advice about a flag that only we could give it.
	offersNoValidation = lazy.Compile(`; if you choose to ignore these errors, turn validation off with --validate=false`)

	saysNoContext = lazy.Compile(`current-context must exist|context was not found|cannot locate context|context ".*" does not exist|no context exists|error loading config file|no server found for cluster`)
	saysNoLogin   = lazy.Compile(`must be logged in|provide credentials|\(Unauthorized\)|getting credentials|Please enter Username|tls: (expired|bad|unknown) certificate`)
	saysForbidden = lazy.Compile(`cannot \w+ (resource|path)`)
	saysNoAnswer  = lazy.Compile(`Unable to connect to the server|connection to the server .* was refused|dial tcp|connection reset|connection lost|\bEOF\b|TLS handshake|Client\.Timeout|deadline exceeded|etcdserver: |\((ServiceUnavailable|Timeout|ServerTimeout|TooManyRequests|InternalError)\)`)
	saysNoSpace   = lazy.Compile(`namespaces? \S+ (not found|because it is being terminated)`)
)

// explain turns kubectl's failure into a problem.
func (c *cluster) explain(stderr string, exit proc.Exit) *engine.Problem {
	said := strings.TrimSpace(noise().ReplaceAllString(stderr, ""))
	detail := offersNoValidation().ReplaceAllString(withoutStart(said), "")
	switch {
	case said == "":
		return c.unreachable("kubectl: " + exit.String())
	case saysNoContext().MatchString(said):
		return problem(engine.NoLogin, "kubectl has no context to use", detail,
			"list yours with 'kubectl config get-contexts', and name one in the executor's context")
	case saysNoLogin().MatchString(said):
		return problem(engine.NoLogin, "the cluster refused your login", detail,
			fmt.Sprintf("log in again, until %s works", c.typed("get pods")))
	case saysForbidden().MatchString(said):
		return problem(engine.NoLogin, "the cluster refused you a permission", detail,
			"check the executor's namespace, or ask the cluster's administrator for the role in docs/examples/kubernetes/rbac.yaml")
	case saysNoAnswer().MatchString(said):
		return c.unreachable(detail)
	}
	return c.refusal(detail)
}

func (c *cluster) unreachable(detail string) *engine.Problem {
	return problem(engine.Unreachable, "the cluster does not answer", detail,
		fmt.Sprintf("check your connection, until %s works", c.typed("get pods")))
}

// refusal is the problem of a Job or a pod that the cluster would not make.
func (c *cluster) refusal(detail string) *engine.Problem {
	switch {
	case strings.Contains(detail, "exceeded quota"):
		return problem(engine.NoQuota, "the namespace's quota is full", detail,
			"free or raise the quota, or lower the executor's cpu and memory")
	case strings.Contains(detail, "failed quota"):
		return problem(engine.Rejected, "the namespace's quota needs to know what a pod uses", detail,
			"set the executor's cpu and memory")
	case strings.Contains(detail, "violates PodSecurity"):
		return problem(engine.Rejected, "the namespace's security policy refuses the pod", detail,
			"set what it asks for in the executor's template, as docs/examples/kubernetes/template.yaml does")
	case saysNoSpace().MatchString(detail):
		return problem(engine.Rejected, "the cluster has no such namespace", detail,
			"correct the executor's namespace, or create it")
	}
	return problem(engine.Rejected, "the cluster refused the request", detail, checkSettings)
}

const checkSettings = "check the executor's settings and its template, and try them with 'git deckent doctor'"

// whyCannotStart returns the problem of a container that waits for something that will not come, or nil.
func whyCannotStart(container containerStatus) *engine.Problem {
	state := container.State.Waiting
	if state == nil {
		return nil
	}
	switch {
	case state.Reason == "ErrImagePull" && isBusy(state.Message):
		return nil
	case slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}, state.Reason):
		return problem(engine.NoImage, "the cluster cannot pull the image "+oneLine(container.Image), state.Message,
			"correct the executor's image, or push it; a private registry needs imagePullSecrets in the template")
	case state.Reason != "CreateContainerConfigError" || isBusy(state.Message):
		return nil
	case strings.HasPrefix(state.Message, "secret "):
		return problem(engine.Rejected, "a Secret is missing from the namespace", state.Message,
			"make it with 'kubectl create secret generic NAME --namespace NAMESPACE --from-env-file FILE', or correct the executor's secrets")
	}
	return problem(engine.Rejected, "the pod cannot start", state.Message, checkSettings)
}

// isBusy reports whether a node only had too much to do, as when twenty pods start at once.
func isBusy(said string) bool {
	return strings.Contains(said, "pull QPS exceeded") || strings.Contains(said, "failed to sync")
}

// whyNeverRan is the problem of a pod that ended before we could enter it.
func whyNeverRan(pod object, container engine.Container) *engine.Problem {
	const commandNotFound = 127
	exit := pod.worker().State.Terminated
	if exit != nil && (exit.ExitCode == commandNotFound || strings.Contains(exit.Message, "executable file not found")) {
		return problem(engine.NoProgram, "the image "+oneLine(container.Image)+" lacks sh or sleep", "",
			"add both to the image")
	}
	if wasTakenAway(container) {
		return problem(engine.TakenAway, "it had not started yet", container.Ended, "")
	}
	return problem(engine.Rejected, "the container ended before it could be used", container.Ended, checkSettings)
}

func problem(cause engine.Cause, what, detail, hint string) *engine.Problem {
	return &engine.Problem{Cause: cause, Message: withDetail(what, detail), Hint: hint}
}

func withDetail(what, detail string) string {
	if detail == "" {
		return what
	}
	return what + ": " + oneLine(detail)
}

func withoutStart(said string) string { return errorStart().ReplaceAllString(said, "") }

// oneLine makes the words of a server fit to be shown.
func oneLine(said string) string {
	const longest = 600
	line := []rune(strings.Join(strings.Fields(message.Plain(said)), " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
