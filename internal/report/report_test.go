package report_test

import (
	"testing"

	. "terraform-provider-andyx/internal/reviewtest"
)

func TestAReportJudgesAComponentByItsOwnSettingsToo(t *testing.T) {
	node := Objects{"t/p/c": "auth hard=1m", "t/p/d": "hard=2d"}.Node()
	report := Audit(t, node, "require \"t\" {\ntoken = true\nmin_ttl = \"1d\"\n}")
	Expect(t, report.Verdicts, "min-ttl t/p/c, token-required t/p/d")
}
