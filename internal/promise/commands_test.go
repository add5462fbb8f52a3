package promise

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-andyx/internal/cli"
	"terraform-provider-andyx/internal/sandbox"
)

// result is what a command printed.
type result struct {
	status         int
	stdout, stderr string

	Findings  []finding
	Tokens    []shownToken
	Elsewhere []shownToken `json:"tokens_elsewhere"`
	Topics    []struct {
		ID        string
		Effective *struct {
			Retention struct {
				Soft int `json:"soft_ttl_minutes"`
				Hard int `json:"hard_ttl_minutes"`
			}
			Tokens []string `json:"required_tokens"`
			Active bool     `json:"tenant_active"`
		}
	}
}

type finding struct {
	Rule, ID string
	Fails    bool
	Topics   []string      `json:"topic_ids"`
	Blocks   []acceptBlock `json:"accept_blocks"`
}

func (r result) String() string { return fmt.Sprintf("status %d\n%s%s", r.status, r.stdout, r.stderr) }

// acceptBlock is the text of a printed block. Arguments that the oracle does not know are pasted as they are.
type acceptBlock string

var (
	blockLabels = regexp.MustCompile(`^accept "(.*?)" "(.*?)"`)
	blockTTL    = regexp.MustCompile(`(?m)^ *ttl += "(\d+)d"`)
	blockToken  = regexp.MustCompile(`(?m)^ *token += "(.*?)"`)
	blankReason = regexp.MustCompile(`\breason += ""`)
)

// names reports whether the block accepts a harm as bad as this one.
func (b acceptBlock) names(h harm) bool {
	labels, token := blockLabels.FindStringSubmatch(string(b)), blockToken.FindStringSubmatch(string(b))
	days := forever
	if ttl := blockTTL.FindStringSubmatch(string(b)); ttl != nil {
		days, _ = strconv.Atoi(ttl[1]) // only digits
	}
	return labels[1] == h.rule && within(h.id, labels[2]) && days <= orForever(h.ttl) && (token == nil || token[1] == h.token)
}

func (b acceptBlock) withReason() string {
	return blankReason.ReplaceAllString(string(b), `reason = "The owners agree."`) + "\n"
}

func (h harm) namedIn(blocks []acceptBlock) bool {
	return slices.ContainsFunc(blocks, func(b acceptBlock) bool { return b.names(h) })
}

func (r *run) file(name string, content []byte) string {
	name = filepath.Join(r.site.dir, name)
	_ = os.Remove(name) // some file systems flush a file that is written over
	check(r.t, os.WriteFile(name, content, 0o600))
	return name
}

func (r *run) execute(command, policyFile string, inputs []string) (out result) {
	var stdout, stderr bytes.Buffer
	args := append([]string{command, "--format", "json", "--policy", policyFile}, inputs...)
	status := cli.Run(r.t.Context(), "test", args, strings.NewReader(""), &stdout, &stderr)
	if strings.Contains(stdout.String()+stderr.String(), secret) {
		r.t.Fatalf("%s printed a secret:\n%s%s", command, &stdout, &stderr)
	}
	if status != 1 {
		out = decode[result](r.t, stdout.Bytes())
	}
	out.status, out.stdout, out.stderr = status, stdout.String(), stderr.String()
	return out
}

// failure is the one read that fails in a case.
type failure struct {
	command, fault string
	routes         string // a pattern for the reads to choose from
	read           int
}

const noSettings = "204 on /settings"

var faults = map[string]sandbox.Fault{
	"500": {Status: 500}, "502": {Status: 502, Body: "<html>Bad Gateway</html>"}, "503": {Status: 503}, "401": {Status: 401},
	"dropped": {Drop: true}, "truncated": {Truncate: true},
	"empty 404": {Status: 404}, "HTML 404": {Status: 404, Body: "<html>Not Found</html>"}, "JSON 404": {Status: 404, Body: `"Not Found"`},
	"HTML 200": {Status: 200, Body: "<html>Sign in</html>"}, "{}": {Status: 200, Body: "{}"}, "null": {Status: 200, Body: "null"},
	noSettings: {Status: 204},
}

// faultNames favours the answers that look most like the node's own.
var faultNames = append(slices.Sorted(maps.Keys(faults)), "JSON 404", "JSON 404", noSettings)

const (
	anyRoute   = `/`
	listRoute  = `/(products|components|topics)$` // a list that is taken for empty hides all below it
	tokenRoute = `/tokens`
)

// command runs a command. If the case fails one of its reads, it runs it again with that failure.
func (r *run) command(name, policyFile string, inputs ...string) result {
	r.node.ResetRequests()
	want := r.execute(name, policyFile, inputs)
	if want.status == 1 {
		r.t.Fatalf("%s could not run: %s", name, want)
	}
	var routes []string
	chosen := regexp.MustCompile(r.failure.routes)
	for _, request := range r.node.Requests() {
		if r.failure.fault == noSettings && strings.HasSuffix(request.Path, "/settings") ||
			r.failure.fault != noSettings && chosen.MatchString(request.Path) {
			routes = append(routes, request.Path)
		}
	}
	if name != r.failure.command || routes == nil {
		return want
	}
	slices.Sort(routes)
	route, fault := routes[r.failure.read%len(routes)], faults[r.failure.fault]
	fault.Path, fault.Times = "^"+regexp.QuoteMeta(route)+"$", 1
	r.node.Inject(fault)
	got := r.execute(name, policyFile, inputs)
	r.node.ClearFaults()
	if got.status != 1 && !r.same(got, want) && (r.failure.fault != noSettings || !showsDamage(name, got, want)) {
		r.t.Fatalf("a failed read (%s, %s) changed the result of %s to %s\nfrom %s", r.failure.fault, route, name, got, want)
	}
	return want
}

func (r *run) same(a, b result) bool {
	content := func(of result) map[string]json.RawMessage {
		fields := decode[map[string]json.RawMessage](r.t, []byte(of.stdout))
		delete(fields, "generated_at")
		return fields
	}
	return a.status == b.status && reflect.DeepEqual(content(a), content(b))
}

// showsDamage allows for a 204 on /settings, which is also the answer of an object that is really damaged. drift
// must then fail on that, and report may know less, but may say nothing that is wrong.
func showsDamage(command string, got, want result) bool {
	if command == "drift" {
		return got.status == 2 && slices.ContainsFunc(got.Findings, func(f finding) bool { return f.Rule == "damaged" })
	}
	if command != "report" || len(got.Topics) != len(want.Topics) || !reflect.DeepEqual(got.Tokens, want.Tokens) {
		return false
	}
	for i, shown := range got.Topics {
		if shown.Effective != nil && !reflect.DeepEqual(shown, want.Topics[i]) {
			return false
		}
	}
	return !slices.ContainsFunc(got.Findings, func(f finding) bool {
		return f.Rule != "damaged" && !slices.ContainsFunc(want.Findings, func(w finding) bool { return w.Rule == f.Rule && w.ID == f.ID })
	})
}
