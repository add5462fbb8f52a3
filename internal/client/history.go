package client

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/syncmap"
)

// action is the last thing that this run did to an object.
type action int

const (
	actionNone    action = iota
	actionCreated        // created, adopted or reused
	actionDeleted
)

// history is what this run has written.
type history struct {
	actions syncmap.Map[andyx.Path, action]
}

func (l *history) record(path andyx.Path, d action) { l.actions.Store(path, d) }

func (l *history) last(path andyx.Path) action {
	d, _ := l.actions.Load(path)
	return d
}

// JustDeleted reports whether this run has deleted the object, which Create will then take back.
func (c *Client) JustDeleted(path andyx.Path) bool { return c.history.last(path) == actionDeleted }
