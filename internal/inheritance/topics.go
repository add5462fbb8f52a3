package inheritance

import (
	"cmp"
	"reflect"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// TopicIn is what a topic at the end of a lineage inherits before and after.
func TopicIn(lineage harm.Lineage) finding.Topic {
	return finding.Topic{Before: lineage.Before().Chain(), After: lineage.After().Chain(), AfterUnknown: lineage.After().HasUnknown()}
}

// ChangedTopics lists the topics whose effective values change with the levels above them, or may.
func ChangedTopics(inheritors []finding.Inheritor) (topics []finding.Topic) {
	for _, in := range inheritors {
		if len(in.Topics) == 0 {
			continue
		}
		topic := TopicIn(in.Lineage)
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
