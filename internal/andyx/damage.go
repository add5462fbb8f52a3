package andyx

import "terraform-provider-andyx/internal/prose"

// DamageRepair says what causes ErrDamaged, and how to repair it.
var DamageRepair = prose.New("The likely cause is that two writes reached the node at once, for example from a run on another machine, or " +
	"from a client that created an object as it connected. A node with a damaged topic will not start again, so do not restart it before the repair.").
	And(prose.List("No API call repairs it. For a topic, stop the node, back up data/active/tenants_log.andx, run this on that SQLite file, "+
		"start the node and apply again:", "DELETE FROM Topics WHERE Id NOT IN (SELECT TopicId FROM TopicSettings);")).
	Then("This repair was tested only on topics without messages, producers or subscriptions. For other objects no repair is known, so use a new name.")
