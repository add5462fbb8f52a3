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

// Settings is everything that can be set on an object. Fields lists what a kind has; the rest stays zero.
type Settings struct {
	Description string

	Active           bool
	Authorization    bool
	Encryption       bool
	SchemaValidation bool

	ProductAutoCreation      bool
	ComponentAutoCreation    bool
	TopicAutoCreation        bool
	SubscriptionAutoCreation bool
	ProducerAutoCreation     bool

	Retention Retention
	Storage   Storage

	AccessMode AccessMode
	Type       SubscriptionType
	Mode       SubscriptionMode
	Position   Position
}

// Defaults is what a new object gets for the arguments that are left out.
func Defaults(kind Kind) Settings {
	switch kind {
	case Tenant:
		return Settings{Active: true, ProductAutoCreation: true}
	case Product:
		return Settings{ComponentAutoCreation: true}
	case Component:
		return Settings{TopicAutoCreation: true, SubscriptionAutoCreation: true, ProducerAutoCreation: true}
	case Topic:
		return Settings{Storage: DefaultStorage}
	case Subscription:
		return Settings{Mode: Resilient, Position: Earliest}
	}
	return Settings{}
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
	for setting, n := range o.Storage.Numbers() {
		if err := ValidateStorage(setting, *n); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", setting, err))
		}
	}
	return errors.Join(errs...)
}
