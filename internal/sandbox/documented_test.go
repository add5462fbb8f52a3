package sandbox

import (
	"testing"
	"time"
)

var documented = Options{Behavior: Documented}

func TestDocumentedNodeReportsAnotherVersion(t *testing.T) {
	serve(t, documented).wantRead("/api/v3/node/version", `"version":"v3.1.0"`)
}

func TestOnlyADocumentedDeleteTakesEffect(t *testing.T) {
	for path, route := range map[string]string{
		tenant: "/delete", product: "/delete", component: "", topic: "", producer: "", subscription: "",
	} {
		for behavior, status := range map[Behavior]int{Recorded: 200, Documented: 404} {
			simulate(t, Options{Behavior: behavior}, func(_ *testing.T, f *fixture) {
				f.want(del, path+route, "", 200)
				f.want(get, path, "", 200)
				pass(time.Second)
				f.want(get, path, "", status)
			})
		}
	}
}

func TestDocumentedDeleteRemovesAllBelowAndFreesTheName(t *testing.T) {
	simulate(t, documented, func(_ *testing.T, f *fixture) {
		key := f.issue(component, "{}")
		f.want(post, product+"/retentions", "{}", 200)
		f.want(del, tenant+"/delete", "", 200)
		pass(deleteDelay)
		f.populate()
		f.want(get, component+"/tokens/"+key, "", 404)
		f.wantRead(product+"/retentions", "[]")
	})
}

func TestARepeatedDeleteSparesTheNamesNextOwner(t *testing.T) {
	simulate(t, documented, func(_ *testing.T, f *fixture) {
		f.want(del, topic, "", 200)
		pass(deleteDelay / 2)
		f.want(del, topic, "", 200)
		pass(deleteDelay / 2)
		f.want(post, topic, "{}", 200)
		pass(deleteDelay)
		f.want(get, topic, "", 200)
	})
}

func TestDocumentedNodeStoresEveryUpdate(t *testing.T) {
	f := serve(t, documented).populate()
	f.want(put, component+"?description=new", "", 200)
	f.wantRead(component, `"description":"new"`)

	f.wantRead(topic+"/settings", `"writeBufferSizeInBytes":64000000,"maxWriteBufferNumber":4`)
	f.want(put, topic+"/settings", `{"maxWriteBufferNumber":0}`, 200)
	f.wantRead(topic+"/settings", `"writeBufferSizeInBytes":64000000,"maxWriteBufferNumber":0`)
}

func TestDocumentedProductHasTheComponentFlag(t *testing.T) {
	const on, off = `"isComponentAutomaticCreationAllowed":true`, `"isComponentAutomaticCreationAllowed":false`
	f := serve(t, documented).populate()
	f.wantRead(tenants+"/system/products/logging/settings", on)
	f.wantRead(product+"/settings", off)
	f.want(put, product+"/settings", "{"+on+"}", 200)
	f.wantRead(product+"/settings", on)
}
