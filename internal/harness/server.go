package harness

import (
	"net/http/httptest"
	"net/url"
	"os"

	"terraform-provider-andyx/internal/client"
)

// Stop closes a server that stood in for a node, and removes the lock file named for its port.
func Stop(server *httptest.Server) {
	if address, err := url.Parse(server.URL); err == nil {
		_ = os.Remove(client.LockPath(address)) // absent if nothing was written
	}
	server.Close()
}
