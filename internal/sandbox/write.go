package sandbox

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// minWriteTime is long enough for a second writer to be caught.
const minWriteTime = time.Millisecond

// write ignores whether the client is still there, as the node does. It has left flight when it returns, so a client
// that waits for each answer never overlaps with itself.
func (n *Node) write(c *call) *answer {
	n.beginWrite(c)
	time.Sleep(minWriteTime + n.latency + c.fault.Delay)

	n.mu.Lock()
	defer n.mu.Unlock()
	n.inFlight--
	if c.fault.preempts() && !c.failsInsert {
		return empty(c.fault.Status)
	}
	pending := len(n.store.failedInserts)
	a := c.handle(n, c)
	if a.status == http.StatusOK {
		n.saveChanges(pending)
	}
	if c.punished {
		return empty(http.StatusInternalServerError)
	}
	return a
}

func (n *Node) beginWrite(c *call) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.inFlight > 0 {
		n.overlaps++
		n.noteHarm(fmt.Sprintf("overlapping write: %s %s arrived while another write was in flight", c.Method, c.Path))
		c.punished = !n.documented
		c.listTwice = c.punished && n.overlaps%2 == 0
	}
	isCreate := c.Method == http.MethodPost && c.pattern[len(c.pattern)-1] == nameSegment
	crashes := c.fault.preempts() && c.fault.Status == http.StatusInternalServerError && c.fault.Body == ""
	c.failsInsert = isCreate && !n.documented && (crashes || c.punished && c.kind == Topic && n.overlaps%3 == 0)
	n.inFlight++
}

// saveChanges is the side effect of any write: it also saves what was pending in the node's one database
// context, among it this many failed inserts. Those get no settings, or a second row if the name is taken by now.
func (n *Node) saveChanges(failedInserts int) {
	clear(n.store.unsaved)
	for _, o := range n.store.failedInserts[:failedInserts] {
		n.noteHarm(fmt.Sprintf("write after a failed insert: it stored %s %q damaged", o.kind, o.ref().name))
		if twin := o.parent.byName[ref{o.kind, o.Name}]; twin != nil {
			twin.listedTwice = true
			continue
		}
		o.settings, o.listedTwice = nil, !o.kind.hasSettings()
		n.store.insert(o.parent, o)
	}
	n.store.failedInserts = n.store.failedInserts[failedInserts:]
}

func (n *Node) noteHarm(line string) {
	n.harm = append(n.harm, line)
	if n.log != nil {
		_, _ = fmt.Fprintln(n.log, line)
	}
}

// The node builds file paths and SQLite connection strings from names. These are the sizes seen to break them.
const (
	maxNameBytes     = 255
	harmfulTopicName = 240
	harmfulPathBytes = 400
)

// nameHarm says why creating this object would keep a real node from starting again, or returns "".
func nameHarm(kind Kind, names []string) string {
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > maxNameBytes }) {
		return "a name in its path is too long"
	}
	if kind != Topic && kind != Subscription {
		return "" // only these two get a database of their own
	}
	all := strings.Join(names, "")
	switch {
	case strings.Contains(all, ";"):
		return "its path holds a semicolon"
	case kind == Topic && names[len(names)-1] == "tokens":
		return "its folder is the one that holds the component's tokens"
	case len(names[Topic.depth()-1]) >= harmfulTopicName:
		return "the topic's name is too long"
	case len(all) >= harmfulPathBytes:
		return "its path is too long"
	}
	return ""
}
