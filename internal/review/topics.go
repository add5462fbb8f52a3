package review

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inheritance"
)

// changedTopics lists the topics whose effective values change, and then those that are created or destroyed.
func (p *pass) changedTopics() (topics []finding.Topic) {
	var levels []andyx.Path
	for _, c := range p.objects {
		if c.passesDown() {
			levels = append(levels, c.target)
		}
	}
	for _, level := range andyx.Outermost(levels) {
		topics = append(topics, inheritance.ChangedTopics(p.inheritors(level))...)
	}
	inherited := map[andyx.Path]finding.Topic{} // by component
	for _, c := range p.objects {
		if c.Kind != andyx.Topic || !c.destroys() && !c.creates() {
			continue
		}
		for _, path := range []andyx.Path{c.From, c.To} {
			if !path.IsObject() {
				continue
			}
			topic, known := inherited[path.Parent()]
			if !known {
				topic = inheritance.TopicIn(p.lineage(path))
				inherited[path.Parent()] = topic
			}
			topic.Path = path
			if p.created[path] {
				topic.Before = nil
			}
			if p.isRemoved(path) {
				topic.After = nil
			}
			topics = append(topics, topic)
		}
	}
	return topics
}

// passesDown reports whether an existing level changes in something that its topics inherit.
func (c *Change) passesDown() bool {
	return c.level != nil && !c.isNew && (len(c.Unknown) > 0 || len(c.changes().Except([]andyx.Setting{andyx.SettingDescription})) > 0)
}
