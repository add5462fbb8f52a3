package sandbox

import (
	"encoding/json"
	"fmt"
	"time"
)

// audit holds the four fields that end every record.
type audit struct {
	UpdatedDate *timestamp `json:"updatedDate"`
	CreatedDate timestamp  `json:"createdDate"`
	UpdatedBy   *string    `json:"updatedBy"`
	CreatedBy   string     `json:"createdBy"`
}

func newAudit(creator string) audit { return audit{CreatedDate: now(), CreatedBy: creator} }

func (a *audit) touch() { a.UpdatedDate, a.UpdatedBy = new(now()), new("SYSTEM") }

// timestamp is .NET's DateTimeOffset: at most seven decimals, and always a numeric offset.
type timestamp struct{ time time.Time }

func now() timestamp { return timestamp{time.Now().UTC()} }

func (t timestamp) MarshalJSON() ([]byte, error) {
	return json.Marshal(t.time.Format("2006-01-02T15:04:05.9999999-07:00"))
}

func (t *timestamp) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return err
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil {
			t.time = parsed
			return nil
		}
	}
	return fmt.Errorf("%s is not a date", data)
}
