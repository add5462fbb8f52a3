package history

import "fmt"

// step is one commit, and what its author does beside it.
type step struct {
	name   string
	estate estate
	// The moved and import blocks last for this step only, as if the author tidied up afterwards.
	moves   bool
	imports map[serial]string // to the id
	// handedOver is what the platform first removes from its state.
	handedOver estate
	// waits lets time pass until every token is due.
	waits bool
}

// movedBlocks has one block for each object of a team that gets a new address and stays the same on the node.
func movedBlocks(before, after estate, team teamID) (blocks string) {
	for _, o := range after.of(team) {
		old, ok := before.of(team).find(o.serial)
		if ok && before.id(old) == after.id(o) && before.address(old) != after.address(o) {
			blocks += fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", before.address(old), after.address(o))
		}
	}
	return blocks
}

func (s step) importBlocks(team teamID) (blocks string) {
	for _, o := range s.estate.of(team) {
		if id, ok := s.imports[o.serial]; ok {
			blocks += fmt.Sprintf("import {\n  to = %s\n  id = %q\n}\n", s.estate.address(o), id)
		}
	}
	return blocks
}
