package andyx

import (
	"fmt"
	"strings"
)

// AccessMode says how many instances of a producer may be connected.
type AccessMode string

// SubscriptionType says how a subscription's consumers share its messages.
type SubscriptionType string

// SubscriptionMode says whether a subscription waits for each acknowledgement.
type SubscriptionMode string

// Position is where in its topic a new subscription starts.
type Position string

// The values of the enumerations, as a configuration writes them.
const (
	Single   AccessMode = "single"
	Multiple AccessMode = "multiple"

	Unique   SubscriptionType = "unique"
	Failover SubscriptionType = "failover"
	Shared   SubscriptionType = "shared"

	Resilient    SubscriptionMode = "resilient"
	NonResilient SubscriptionMode = "non_resilient"

	Earliest Position = "earliest"
	Latest   Position = "latest"
)

// Enum is the allowed values of an enumeration.
type Enum[T ~string] []T

// The enumerations.
var (
	AccessModes       = Enum[AccessMode]{Single, Multiple}
	SubscriptionTypes = Enum[SubscriptionType]{Unique, Failover, Shared}
	SubscriptionModes = Enum[SubscriptionMode]{Resilient, NonResilient}
	Positions         = Enum[Position]{Earliest, Latest}
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Parse reads a value in any letter case, with or without separators between its words.
func (e Enum[T]) Parse(text string) (T, error) {
	bare := separators.Replace(text)
	for _, value := range e {
		if strings.EqualFold(bare, separators.Replace(string(value))) {
			return value, nil
		}
	}
	return "", fmt.Errorf("%s is not allowed; use one of %s", Quote(text), e)
}

func (e Enum[T]) String() string { return QuoteAll(e) }
