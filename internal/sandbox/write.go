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
	if c.fault.preempts() {
		return empty(c.fault.Status)
	}
	a := c.handle(n, c)
	if a.status == http.StatusOK {
		n.store.flush()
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
	n.inFlight++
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
	case len(names[Topic.depth()-1]) >= harmfulTopicName:
		return "the topic's name is too long"
	case len(all) >= harmfulPathBytes:
		return "its path is too long"
	}
	return ""
}
