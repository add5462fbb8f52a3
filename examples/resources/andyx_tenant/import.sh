terraform import andyx_tenant.retail retail
