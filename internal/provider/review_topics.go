package provider

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// topicsShown is how many of the affected topics a warning names.
const topicsShown = 5

// warnTopics warns if the change reaches any existing topic, or if that cannot be told.
func (v inheritanceReviewer) warnTopics(ctx context.Context, level andyx.Path, setting andyx.Setting,
	shields func(lower andyx.Object) bool, summary, effect, advice string,
) {
	topics, err := v.topicsReached(ctx, level, shields)
	var reach, order string
	switch {
	case err != nil:
		reach = paragraphs("The topics that this affects could not be listed, so take it to affect them all.", explain(err))
	case len(topics) == 0:
		return
	default:
		reach = fmt.Sprintf("This affects %s: %s", andyx.Count(len(topics), "existing topic"), quotedIDs(topics[:min(len(topics), topicsShown)]))
		if len(topics) > topicsShown {
			reach += fmt.Sprintf(" and %d more", len(topics)-topicsShown)
		}
		reach += "."
	}
	if level.Kind() != andyx.Component && advice != "" {
		order = fmt.Sprintf("That describes the levels below as they stand now, because Terraform plans and applies this "+
			"%s before them: an override in the same plan comes too late. %s", level.Kind(), advice)
	}
	v.diags.AddAttributeWarning(attributePath(setting), summary, paragraphs(effect, reach, order))
}

// topicsReached lists the topics below a level that no level in between shields from it.
func (v inheritanceReviewer) topicsReached(ctx context.Context, level andyx.Path, shields func(andyx.Object) bool) ([]andyx.Path, error) {
	survey, err := v.client.Walk(ctx, client.Walk{
		Scope: level, List: []andyx.Kind{andyx.Topic}, Read: andyx.Kinds[level.Kind():andyx.Component],
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(survey.Of(andyx.Topic), func(topic andyx.Path) bool {
		// A damaged level has no settings, and so shields nothing.
		return slices.ContainsFunc(topic.Lineage(), func(lower andyx.Path) bool { return shields(survey.Objects[lower]) })
	}), nil
}
