package andyx

import "regexp"

// Version is the version that a node reports, such as "v3.0.0".
type Version string

// Limits is what a version is known not to do. A version without an entry is tried and read back.
type Limits struct {
	// KeepsDeleted: a deleted object is still served, and its name stays taken.
	KeepsDeleted bool
	// TenantStaysLocal: the removal of a tenant's TTL, and a change of its active flag, never reach the node's peers.
	TenantStaysLocal bool
	// IgnoresTokenOwner: any tenant, product or component accepts a token of any other of its kind.
	IgnoresTokenOwner bool
	// Fixed settings can never change under the same name.
	Fixed map[Kind][]Setting
	// Dropped settings are accepted and forgotten, so they always have their default.
	Dropped []Setting
	// NeedsRestart settings are stored at once and reach clients after the node's next start.
	NeedsRestart []Setting
	// Inert settings are stored, and nothing acts on them.
	Inert []Setting
}

var (
	v30       = regexp.MustCompile(`^[vV]?3\.0(\.|$)`)
	v30Limits = Limits{
		KeepsDeleted: true, TenantStaysLocal: true, IgnoresTokenOwner: true,
		Fixed: map[Kind][]Setting{
			Component:    {SettingDescription},
			Topic:        {SettingStorage},
			Producer:     {SettingAccessMode, SettingDescription},
			Subscription: {SettingType, SettingMode, SettingPosition},
		},
		Dropped:      []Setting{SettingComponentAutoCreation},
		NeedsRestart: []Setting{SettingActive, SettingProductAutoCreation, SettingTopicAutoCreation},
		Inert:        []Setting{SettingEncryption, SettingSchemaValidation},
	}
)

// Limits looks the version up.
func (v Version) Limits() Limits {
	if v30.MatchString(string(v)) {
		return v30Limits
	}
	return Limits{}
}

// Drops lists the settings in s that the node would accept and forget.
func (l Limits) Drops(kind Kind, s Settings) Changes {
	return Diff(kind, Defaults(kind), s).Among(l.Dropped)
}

// CreateOnly lists the settings that v3.0.x fixes at creation. Left out of a configuration, they keep the value
// of an object that exists.
func (k Kind) CreateOnly() []Setting { return v30Limits.Fixed[k] }

// ParallelReads is how many reads are sent at once. More do not make a node answer faster.
const ParallelReads = 8
