package sandbox

import (
	"encoding/json"
	"net/http"
)

type tenantSettings struct {
	ProductAutoCreation bool `json:"isProductAutomaticCreationAllowed"`
	Encryption          bool `json:"isEncryptionEnabled"`
	Authorization       bool `json:"isAuthorizationEnabled"`
}

type productSettings struct {
	Authorization bool `json:"isAuthorizationEnabled"`
}

type documentedProductSettings struct {
	productSettings
	ComponentAutoCreation bool `json:"isComponentAutomaticCreationAllowed"`
}

type componentSettings struct {
	TopicAutoCreation        bool `json:"isTopicAutomaticCreationAllowed"`
	SchemaValidation         bool `json:"enforceSchemaValidation"`
	Authorization            bool `json:"isAuthorizationEnabled"`
	SubscriptionAutoCreation bool `json:"isSubscriptionAutomaticCreationAllowed"`
	ProducerAutoCreation     bool `json:"isProducerAutomaticCreationAllowed"`
}

type topicSettings struct {
	WriteBufferSize      uint64 `json:"writeBufferSizeInBytes"`
	MaxWriteBuffers      int32  `json:"maxWriteBufferNumber"`
	MaxSizeToMaintain    int32  `json:"maxWriteBufferSizeToMaintain"`
	MinBuffersToMerge    int32  `json:"minWriteBufferNumberToMerge"`
	MaxCompactionThreads int32  `json:"maxBackgroundCompactionsThreads"`
	MaxFlushThreads      int32  `json:"maxBackgroundFlushesThreads"`
}

var shippedTopicSettings = topicSettings{
	WriteBufferSize: 64_000_000, MaxWriteBuffers: 4, MinBuffersToMerge: 2, MaxCompactionThreads: 1, MaxFlushThreads: 1,
}

// defaultSettings are those of an object that the node or a connecting client made.
func (n *Node) defaultSettings(kind Kind) json.RawMessage {
	switch {
	case kind == Tenant:
		return encode(tenantSettings{ProductAutoCreation: true})
	case kind == Product && n.documented:
		return encode(documentedProductSettings{ComponentAutoCreation: true})
	case kind == Product:
		return encode(productSettings{})
	case kind == Component:
		return encode(componentSettings{TopicAutoCreation: true, SubscriptionAutoCreation: true, ProducerAutoCreation: true})
	case kind == Topic:
		return encode(shippedTopicSettings)
	}
	return nil
}

// decodeSettings passes the body through its level's type, which drops unknown fields and fills in omitted ones.
func (n *Node) decodeSettings(c *call) (json.RawMessage, *answer) {
	switch {
	case c.kind == Tenant:
		return recode(c, tenantSettings{})
	case c.kind == Product && n.documented:
		return recode(c, documentedProductSettings{})
	case c.kind == Product:
		return recode(c, productSettings{})
	case c.kind == Component:
		return recode(c, componentSettings{})
	case n.documented:
		return recode(c, shippedTopicSettings)
	}
	return recode(c, topicSettings{})
}

func recode[T any](c *call, initial T) (json.RawMessage, *answer) {
	settings, refusal := decode(c, initial)
	return encode(settings), refusal
}

func (n *Node) getSettings(c *call) *answer {
	o, refusal := n.resolve(c, c.names)
	if refusal != nil {
		return refusal
	}
	if o.settings == nil {
		return empty(http.StatusNoContent)
	}
	return ok(o.settings)
}

func (n *Node) putSettings(c *call) *answer {
	settings, refusal := n.decodeSettings(c)
	if refusal != nil {
		return refusal
	}
	o, refusal := n.resolveToChange(c)
	switch {
	case refusal != nil:
		return refusal
	case o.settings == nil && c.kind == Tenant:
		return problem(http.StatusBadRequest, "Bad Request", nil)
	case o.settings == nil:
		return c.say(c.words().damagedSettings)
	case c.kind != Topic || n.documented:
		o.settings = settings
	}
	return c.say(c.words().settingsUpdated)
}
