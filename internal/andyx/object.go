package andyx

import (
	"errors"
	"fmt"
	"time"
)

// What errors.Is can tell about an object that could not be read.
var (
	ErrMissing = errors.New("does not exist")
	ErrDamaged = errors.New("is damaged")
)

// Object is one object as a node holds it.
type Object struct {
	Path      Path
	CreatedAt time.Time
	// Deleted marks a producer or subscription that was once deleted, and is still served. Other kinds do not show it.
	Deleted bool
	// RetentionRecordedAt is when the node last stored one of a level's TTLs. A TTL that was removed leaves no trace.
	RetentionRecordedAt time.Time
	Settings
}

// Validate reports all that puts the object outside the limits.
func (o Object) Validate() error {
	errs := []error{o.Path.Validate(), ValidateDescription(o.Description), o.Retention.Validate()}
	for _, setting := range o.Path.Kind().Settings() {
		if n, ok := o.Get(setting).(Number); ok {
			if err := ValidateStorage(setting, int64(n)); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", setting, err))
			}
		}
	}
	return errors.Join(errs...)
}

// UnlessMissing drops ErrMissing.
func UnlessMissing(err error) error {
	if errors.Is(err, ErrMissing) {
		return nil
	}
	return err
}
