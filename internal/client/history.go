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

func (h *history) record(path andyx.Path, a action) { h.actions.Store(path, a) }

func (h *history) last(path andyx.Path) action {
	a, _ := h.actions.Load(path)
	return a
}

// Disown lets Delete remove an object that this client has created.
func (c *Client) Disown(path andyx.Path) { c.history.record(path, actionNone) }

// JustDeleted reports whether this run has deleted the object, which Create will then reuse.
func (c *Client) JustDeleted(path andyx.Path) bool { return c.history.last(path) == actionDeleted }

// JustCreated reports whether this run has created or adopted the object, so that Delete will send nothing.
func (c *Client) JustCreated(path andyx.Path) bool { return c.history.last(path) == actionCreated }
