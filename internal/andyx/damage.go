package andyx

// DamageRepair says what causes ErrDamaged, and how to repair it.
const DamageRepair = "Another writer probably collided with the request that created it: a run on another machine, or a client creating " +
	"something as it connected. A node with a damaged topic will not start again, so do not restart it before the repair.\n\n" +
	"No API call repairs it. For a topic, stop the node, back up data/active/tenants_log.andx, run this on that SQLite file, " +
	"start the node and apply again:\n\n" +
	"  DELETE FROM Topics WHERE Id NOT IN (SELECT TopicId FROM TopicSettings);\n\n" +
	"That was tried only on topics without messages or children. For any other object no repair is known: use a new name."
