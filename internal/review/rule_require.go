package review

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
)

func ttlArgument(name string, ttl andyx.OptionalTTL) string {
	if !ttl.Set {
		return ""
	}
	return fmt.Sprintf("%s = %q", name, ttl)
}

var _ = register(Rule{
	Name: "max-hard-ttl", Severity: Danger,
	Doc: Doc{
		Meaning: "A component has no hard TTL, or a longer one than a `require` block allows. A plan reports only the components that it creates or makes worse.",
		Example: "The policy has `max_hard_ttl = \"90d\"`, and a new component sets only `soft_ttl`.",
		Fix:     "Set a `hard_ttl` within the limit on the nearest level that has a retention.",
	},
}, RequireCheck{
	aspect: Retention, remedy: "Set a hard_ttl within that limit on the nearest level that has a retention.",
	argument: func(r requirement) string { return ttlArgument("max_hard_ttl", r.maxHardTTL) },
	broken:   func(r requirement, c andyx.Chain) bool { return r.maxHardTTL.ShorterThan(c.Retention().Hard) },
	worse:    func(old, next andyx.Chain) bool { return old.Retention().Hard.ShorterThan(next.Retention().Hard) },
})

var _ = register(Rule{
	Name: "min-ttl", Severity: Danger,
	Doc: Doc{
		Meaning: "A component has a shorter TTL than a `require` block allows. A plan reports only the components that it creates or makes worse.",
		Example: "The policy has `min_ttl = \"1d\"`, and someone writes `\"3m\"` for three months.",
		Fix:     "Lengthen the TTL.",
	},
}, RequireCheck{
	aspect: Retention, remedy: "Lengthen each TTL that is shorter.",
	argument: func(r requirement) string { return ttlArgument("min_ttl", r.minTTL) },
	broken: func(r requirement, c andyx.Chain) bool {
		return c.Retention().Soft.ShorterThan(r.minTTL) || c.Retention().Hard.ShorterThan(r.minTTL)
	},
	worse: deletesSooner,
})

var _ = register(Rule{
	Name: "token-required", Severity: Danger,
	Doc: Doc{
		Meaning: "A component needs no token, although a `require` block asks for one. A plan reports only the components that it creates or opens.",
		Example: "The policy has `token = true`, and a new component has authorization on at no level.",
		Fix:     "Turn `authorization_enabled` on for the tenant, the product or the component.",
	},
}, RequireCheck{
	aspect: Access, remedy: "Turn authorization_enabled on for the tenant, the product or the component.",
	argument: func(r requirement) string { return map[bool]string{true: "token = true"}[r.token] },
	broken:   func(_ requirement, c andyx.Chain) bool { return len(c.RequiredTokens()) == 0 },
	worse:    opens,
})
