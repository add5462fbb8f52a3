package andyx

// DamageRepair says what causes ErrDamaged, and how to repair it.
const DamageRepair = "The likely cause is that two writes reached the node at once, for example from a run on another machine, or " +
	"from a client that created an object as it connected. A node with a damaged topic will not start again, so do not restart it before the repair.\n\n" +
	"No API call repairs it. For a topic, stop the node, back up data/active/tenants_log.andx, run this on that SQLite file, " +
	"start the node and apply again:\n\n" +
	"  DELETE FROM Topics WHERE Id NOT IN (SELECT TopicId FROM TopicSettings);\n\n" +
	"This repair was tested only on topics without messages, producers or subscriptions. For other objects no repair is known, so use a new name."
