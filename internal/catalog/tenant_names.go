package catalog

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var tenantNames = position{file: "tenant_names"}

// rename gives the entries their tenants' new names, and keeps them in order.
func (r *reader) rename(entries []*Entry, names map[string]string) {
	if len(names) == 0 || !r.checkTenantNames(entries, names) {
		return
	}
	for _, e := range entries {
		tenant := tenantOf(e)
		if name, found := names[tenant]; found {
			e.Path, _ = andyx.ParsePath(e.Path.Kind(), name+e.Path.ID()[len(tenant):]) // both parts have been checked
		}
	}
	slices.SortStableFunc(entries, byPath)
	for i := 1; i < len(entries); i++ {
		if first, second := entries[i-1], entries[i]; first.Path == second.Path {
			r.fail(second.at, "with tenant_names, %s is also in %s; keep one, and write the tenant's name from before it is renamed", second.Path, first.at)
		}
	}
}

func tenantOf(e *Entry) string {
	tenant, _, _ := strings.Cut(e.Path.ID(), "/")
	return tenant
}

// checkTenantNames refuses a key that renames nothing while a tenant keeps its name. If the key is misspelt, this
// environment would manage the objects of another.
func (r *reader) checkTenantNames(entries []*Entry, names map[string]string) (valid bool) {
	tenants := map[string]bool{}
	for _, e := range entries {
		tenants[tenantOf(e)] = true
	}
	kept := slices.DeleteFunc(slices.Sorted(maps.Keys(tenants)), func(tenant string) bool { return names[tenant] != "" })
	allRead := r.isEmpty()
	valid = true
	for _, from := range slices.Sorted(maps.Keys(names)) {
		if err := andyx.ValidateName(names[from]); err != nil {
			r.fail(tenantNames, "for %s, %s", andyx.Quote(from), err)
			valid = false
		}
		if !tenants[from] && len(kept) > 0 && allRead {
			nearest, _ := andyx.Nearest(from, kept)
			r.fail(tenantNames, "no id has the tenant %s; write the name that the files use, such as %s, or remove that key", andyx.Quote(from), andyx.Quote(nearest))
		}
	}
	return valid
}
