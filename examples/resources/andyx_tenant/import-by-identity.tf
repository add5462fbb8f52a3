import {
  to       = andyx_tenant.retail
  identity = { id = "retail" }
}
