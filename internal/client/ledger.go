package client

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/syncmap"
)

// deed is the last thing that this run did to an object.
type deed int

const (
	untouched deed = iota
	claimed        // created, adopted or taken back
	deleted
)

// ledger is what this run has written.
type ledger struct {
	deeds syncmap.Map[andyx.Path, deed]
}

func (l *ledger) record(path andyx.Path, d deed) { l.deeds.Store(path, d) }

func (l *ledger) last(path andyx.Path) deed {
	d, _ := l.deeds.Load(path)
	return d
}

// JustDeleted reports whether this run has deleted the object, which Create will then take back.
func (c *Client) JustDeleted(path andyx.Path) bool { return c.ledger.last(path) == deleted }
