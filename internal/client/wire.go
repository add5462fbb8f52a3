package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
)

// head is what an object's own route answers.
type head struct {
	Name             string     `json:"name"`
	Description      string     `json:"description"`
	CreatedDate      time.Time  `json:"createdDate"`
	UpdatedDate      *time.Time `json:"updatedDate"`
	IsActive         *bool      `json:"isActive"`
	InstanceType     enumText   `json:"instanceType"`
	SubscriptionType enumText   `json:"subscriptionType"`
	SubscriptionMode enumText   `json:"subscriptionMode"`
	InitialPosition  enumText   `json:"initialPosition"`
}

// enumText is a value of an enumeration. .NET writes one that has no name as a number.
type enumText string

func (e *enumText) UnmarshalJSON(value []byte) error {
	if json.Unmarshal(value, (*string)(e)) == nil {
		return nil
	}
	return json.Unmarshal(value, (*json.Number)(e))
}

// unknownValuesError is a sound answer with values that the provider has no name for, as a newer node may give.
type unknownValuesError []string

func (e unknownValuesError) Error() string {
	return "this version of the provider does not know its " + strings.Join(e, " or its ")
}

func decodeHead(body []byte, into *andyx.Object) error {
	var h head
	if err := json.Unmarshal(body, &h); err != nil {
		return err
	}
	kind := into.Path.Kind()
	if h.Name != into.Path.Name() || kind == andyx.Tenant && h.IsActive == nil {
		return fmt.Errorf("it does not describe %s", into.Path)
	}
	// Terraform keeps all text in NFC, so any other form would look like a change for ever.
	into.CreatedAt, into.Description = h.CreatedDate, andyx.StoredDescription(norm.NFC.String(h.Description))
	into.Deleted = kind.IsLeaf() && h.UpdatedDate != nil // only a delete sets it on these
	var unknown unknownValuesError
	var err error
	switch kind {
	case andyx.Tenant:
		into.Active = *h.IsActive
	case andyx.Producer:
		err = decodeEnum("access_mode", andyx.AccessModes, h.InstanceType, &into.AccessMode, &unknown)
	case andyx.Subscription:
		err = errors.Join(
			decodeEnum("type", andyx.SubscriptionTypes, h.SubscriptionType, &into.Type, &unknown),
			decodeEnum("mode", andyx.SubscriptionModes, h.SubscriptionMode, &into.Mode, &unknown),
			decodeEnum("initial_position", andyx.Positions, h.InitialPosition, &into.Position, &unknown))
	}
	if err == nil && unknown != nil {
		return unknown
	}
	return err
}

// decodeEnum fails when the value is absent. One that it does not know is kept as it is, and noted.
func decodeEnum[T ~string](setting andyx.Setting, enum andyx.Enum[T], text enumText, into *T, unknown *unknownValuesError) error {
	if text == "" {
		return fmt.Errorf("it lacks a usable %s", setting)
	}
	value, err := enum.Parse(string(text))
	if err != nil {
		value = T(text)
		*unknown = append(*unknown, fmt.Sprintf("%s %s", setting, andyx.Quote(string(text))))
	}
	*into = value
	return nil
}

// encodeEnum writes non_resilient as NonResilient.
func encodeEnum[T ~string](value T) string {
	var out string
	for word := range strings.FieldsFuncSeq(string(value), func(r rune) bool { return r == '_' }) {
		out += strings.ToUpper(word[:1]) + word[1:]
	}
	return out
}

// Only a node that has this flag reports it. Without it, clients can always create components.
const componentFlag = "isComponentAutomaticCreationAllowed"

// flags maps the JSON fields of a level's settings route onto s.
func flags(kind andyx.Kind, s *andyx.Settings) map[string]*bool {
	fields := map[string]*bool{"isAuthorizationEnabled": &s.Authorization}
	switch kind {
	case andyx.Tenant:
		fields["isProductAutomaticCreationAllowed"] = &s.ProductAutoCreation
		fields["isEncryptionEnabled"] = &s.Encryption
	case andyx.Product:
		fields[componentFlag] = &s.ComponentAutoCreation
	case andyx.Component:
		fields["enforceSchemaValidation"] = &s.SchemaValidation
		fields["isTopicAutomaticCreationAllowed"] = &s.TopicAutoCreation
		fields["isSubscriptionAutomaticCreationAllowed"] = &s.SubscriptionAutoCreation
		fields["isProducerAutomaticCreationAllowed"] = &s.ProducerAutoCreation
	}
	return fields
}

// numbers maps the JSON fields of a topic's settings route onto s.
func numbers(s *andyx.Storage) map[string]*int64 {
	return map[string]*int64{
		"writeBufferSizeInBytes":          &s.WriteBufferSizeBytes,
		"maxWriteBufferNumber":            &s.MaxWriteBufferNumber,
		"maxWriteBufferSizeToMaintain":    &s.MaxWriteBufferSizeToMaintain,
		"minWriteBufferNumberToMerge":     &s.MinWriteBufferNumberToMerge,
		"maxBackgroundCompactionsThreads": &s.MaxBackgroundCompactions,
		"maxBackgroundFlushesThreads":     &s.MaxBackgroundFlushes,
	}
}

// encodeSettings writes every field, because the node stores false or 0 for an omitted one.
func encodeSettings(kind andyx.Kind, s andyx.Settings) []byte {
	if kind == andyx.Topic {
		return encode(numbers(&s.Storage))
	}
	return encode(flags(kind, &s))
}

func decodeSettings(body []byte, into *andyx.Object) error {
	kind := into.Path.Kind()
	if kind == andyx.Topic {
		return decodeFields(body, numbers(&into.Storage))
	}
	into.ComponentAutoCreation = andyx.Defaults(kind).ComponentAutoCreation
	return decodeFields(body, flags(kind, &into.Settings))
}

// decodeFields insists on each field, so that a stranger's JSON never reads as "all false".
func decodeFields[T bool | int64](body []byte, fields map[string]*T) error {
	var got map[string]json.RawMessage
	if err := json.Unmarshal(body, &got); err != nil {
		return err
	}
	for name, into := range fields {
		raw, ok := got[name]
		if !ok && name == componentFlag {
			continue
		}
		if string(raw) == "null" || json.Unmarshal(raw, into) != nil {
			return fmt.Errorf("it lacks a usable %s", name)
		}
	}
	return nil
}

// listedName is an entry of a list of children: a name, or for subscriptions an object with one.
type listedName string

func (n *listedName) UnmarshalJSON(entry []byte) error {
	if !bytes.HasPrefix(entry, []byte("{")) {
		return json.Unmarshal(entry, (*string)(n))
	}
	var object struct {
		Name json.RawMessage `json:"name"`
	}
	if err := json.Unmarshal(entry, &object); err != nil {
		return err
	}
	return json.Unmarshal(object.Name, (*string)(n))
}

// decodeList refuses null, which would otherwise read as an empty list.
func decodeList[T any](body []byte, into *[]T) error {
	if err := json.Unmarshal(body, into); err != nil {
		return err
	}
	if *into == nil {
		return errors.New("it is not a list")
	}
	return nil
}

// encode is for the wire types of this package and for decoded JSON, none of which can fail to marshal.
func encode[T any](value T) []byte {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return body
}

func descriptionQuery(text string) string { return "description=" + andyx.Escape(text) }

func createRequest(o andyx.Object) request {
	r := target{o.Path, routeSelf}.request(http.MethodPost)
	var query []string
	if o.Description != "" {
		query = append(query, descriptionQuery(o.Description))
	}
	switch kind := o.Path.Kind(); kind {
	case andyx.Producer:
		query = append(query, "instanceType="+encodeEnum(o.AccessMode))
	case andyx.Subscription:
		query = append(query, "subscriptionType="+encodeEnum(o.Type), "subscriptionMode="+encodeEnum(o.Mode),
			"initialPosition="+encodeEnum(o.Position))
	default:
		r.body = encodeSettings(kind, o.Settings)
	}
	r.query = strings.Join(query, "&")
	return r
}
