package promise

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/cli"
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
		Clients   []shownClient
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
	Rule, ID, Severity string
	Clients            []shownClient
	Fails              bool
	Topics             []string            `json:"topic_ids"`
	Blocks             map[string][]string `json:"accept_blocks_by_file"`
}

type shownClient struct {
	ID      string
	Missing []string `json:"missing_tokens"`
}

func (r result) String() string { return fmt.Sprintf("status %d\n%s%s", r.status, r.stdout, r.stderr) }

func (r result) has(match func(finding) bool) bool { return slices.ContainsFunc(r.Findings, match) }

// isBeyondAccepting reports whether a finding fails that has no block, as an error does.
func (r result) isBeyondAccepting() bool {
	return r.has(func(f finding) bool { return f.Fails && len(f.Blocks) == 0 })
}

// blocks is those of the JSON.
func (r result) blocks() (blocks []acceptBlock) {
	for _, f := range r.Findings {
		for _, file := range slices.Sorted(maps.Keys(f.Blocks)) {
			for _, text := range f.Blocks[file] {
				blocks = append(blocks, acceptBlock{filepath.Base(cmp.Or(file, mainFile)), text})
			}
		}
	}
	return blocks
}

// usePolicy writes the policy's files, for the commands and the applies that follow.
func (r *run) usePolicy(p policy) {
	if r.policy, r.policyFile = p, ""; p.absent {
		return
	}
	for name, text := range p.files() {
		r.file(name, []byte(text))
	}
	r.policyFile = filepath.Join(r.site.dir, mainFile)
}

func (r *run) file(name string, content []byte) string {
	name = filepath.Join(r.site.dir, name)
	_ = os.Remove(name) // some file systems flush a file that is written over
	check(r.t, os.WriteFile(name, content, 0o600))
	return name
}

// print runs a command, and leaves its output as it is.
func (r *run) print(format, command string, inputs []string) result {
	var stdout, stderr bytes.Buffer
	args := []string{command, "--format", format}
	if r.policyFile != "" {
		args = append(args, "--policy", r.policyFile)
	}
	args = append(args, inputs...)
	status := cli.Run(r.t.Context(), "test", args, strings.NewReader(""), &stdout, &stderr)
	if strings.Contains(stdout.String()+stderr.String(), secret) {
		r.t.Fatalf("%s printed a secret:\n%s%s", command, &stdout, &stderr)
	}
	return result{status: status, stdout: stdout.String(), stderr: stderr.String()}
}

func (r *run) execute(command string, inputs []string) result {
	out := r.print("json", command, inputs)
	if out.status != 1 {
		check(r.t, json.Unmarshal([]byte(out.stdout), &out))
	}
	r.tally.addFindings(out.Findings)
	return out
}

// command runs a command. If the case fails one of its reads, it runs it again with that failure.
func (r *run) command(name string, inputs ...string) result {
	r.node.ResetRequests()
	want := r.execute(name, inputs)
	if want.status == 1 {
		r.t.Fatalf("%s could not run: %s", name, want)
	}
	if name != r.failure.command {
		return want
	}
	var routes []string
	chosen := regexp.MustCompile(r.failure.routes)
	for _, request := range r.node.Requests() {
		if r.failure.fault == noSettings && strings.HasSuffix(request.Path, "/settings") ||
			r.failure.fault != noSettings && chosen.MatchString(request.Path) {
			routes = append(routes, request.Path)
		}
	}
	if routes == nil {
		return want
	}
	slices.Sort(routes)
	route, fault := routes[r.failure.read%len(routes)], readFaults[r.failure.fault]
	fault.Path, fault.Times = "^"+regexp.QuoteMeta(route)+"$", 1
	r.node.Inject(fault)
	got := r.execute(name, inputs)
	r.node.ClearFaults()
	switch {
	case got.status == 1, r.same(got, want):
	case r.failure.fault == noSettings && showsDamage(name, got, want):
	case strings.Contains(route, "/activities/") && sameVerdict(got, want): // who is connected is only a detail
	default:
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

func sameVerdict(a, b result) bool {
	return a.status == b.status && reflect.DeepEqual(a.Findings, b.Findings)
}

// showsDamage allows for a 204 on /settings, which is also the answer of an object that is really damaged. drift
// must then fail on that, and report may know less, but may say nothing that is wrong.
func showsDamage(command string, got, want result) bool {
	if command == "drift" {
		return got.status == 2 && got.has(func(f finding) bool { return f.Rule == "damaged" })
	}
	if command != "report" || len(got.Topics) != len(want.Topics) || !reflect.DeepEqual(got.Tokens, want.Tokens) {
		return false
	}
	for i, shown := range got.Topics {
		if shown.Effective != nil && !reflect.DeepEqual(shown, want.Topics[i]) {
			return false
		}
	}
	return !got.has(func(f finding) bool {
		return f.Rule != "damaged" && !want.has(func(w finding) bool { return w.Rule == f.Rule && w.ID == f.ID })
	})
}
