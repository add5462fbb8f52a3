package review

import (
	"cmp"
	"reflect"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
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
		topics = append(topics, InheritingTopics(p.inheritors(level))...)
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
				topic = topicIn(p.lineage(path))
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

func topicIn(lineage harm.Lineage) finding.Topic {
	return finding.Topic{Before: lineage.Before().Chain(), After: lineage.After().Chain(), AfterUnknown: lineage.After().HasUnknown()}
}

// InheritingTopics lists the topics whose effective values change with the levels above them, or may.
func InheritingTopics(inheritors []finding.Inheritor) (topics []finding.Topic) {
	for _, in := range inheritors {
		if len(in.Topics) == 0 {
			continue
		}
		topic := topicIn(in.Lineage)
		if topic.AfterUnknown || !reflect.DeepEqual(topic.Before.Effective(), topic.After.Effective()) {
			for _, path := range in.Topics {
				topic.Path = path
				topics = append(topics, topic)
			}
		}
	}
	return topics
}

// ListTopics sorts topics by id, and gives each its resource. Of two entries for one topic, the later one stands.
func ListTopics(topics []finding.Topic, declared map[andyx.Path]finding.Resource) []finding.Topic {
	slices.Reverse(topics)
	slices.SortStableFunc(topics, func(a, b finding.Topic) int { return cmp.Compare(a.Path.ID(), b.Path.ID()) })
	topics = slices.CompactFunc(topics, func(a, b finding.Topic) bool { return a.Path == b.Path })
	for i := range topics {
		topics[i].Resource = declared[topics[i].Path]
	}
	return topics
}

// Reached keeps the components with topics for which a level's change alters anything, for better or worse.
func Reached(inheritors []finding.Inheritor, change *harm.Change) (reached []finding.Inheritor) {
	for _, in := range inheritors {
		if len(in.Topics) == 0 {
			continue
		}
		after := in.Lineage.After()
		old, next := after.Without(change).Chain().Effective(), after.Chain().Effective()
		old.Retention.Overridden, next.Retention.Overridden = nil, nil
		if !reflect.DeepEqual(old, next) {
			reached = append(reached, in)
		}
	}
	return reached
}
