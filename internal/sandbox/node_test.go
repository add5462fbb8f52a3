package sandbox

import "testing"

func TestALongRunningNodeKeepsNoRequestLog(t *testing.T) {
	f := direct(t, Options{ForgetRequests: true})
	f.want(get, tenants, "", 200)
	if got := f.Requests(); len(got) > 0 {
		t.Errorf("kept %v", got)
	}
}
