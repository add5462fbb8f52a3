package andyx

import (
	"errors"
	"fmt"
	"time"
)

// Object is one object as a node holds it.
type Object struct {
	Path      Path
	CreatedAt time.Time
	Settings
}

// KeepingFixed returns s with the settings that an existing object keeps when they are left out.
func (s Settings) KeepingFixed(kind Kind, existing Settings) Settings {
	s.Storage, s.Mode, s.Position = existing.Storage, existing.Mode, existing.Position
	if kind == Component || kind == Producer {
		s.Description = existing.Description
	}
	return s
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
