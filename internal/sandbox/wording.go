//nolint:misspell // The node's answers are reproduced letter for letter.
package sandbox

import (
	"net/http"
	"strings"
)

// phrase is one of the node's fixed answers, misspellings included. In its text, {name} is the object's name and
// {parent} its parent's id. A phrase without text has no body.
type phrase struct {
	status int
	text   string
}

func done(text string) phrase     { return phrase{http.StatusOK, text} }
func refused(text string) phrase  { return phrase{http.StatusBadRequest, text} }
func notFound(text string) phrase { return phrase{http.StatusNotFound, text} }

// crash is an exception that the node does not catch.
var crash = phrase{status: http.StatusInternalServerError}

func (p phrase) about(names []string) *answer {
	if p.text == "" {
		return empty(p.status)
	}
	last := len(names) - 1
	return reply(p.status, strings.NewReplacer("{name}", names[last], "{parent}", joinID(names[:last])).Replace(p.text))
}

// wording holds all that differs between the levels' answers to the same operation.
type wording struct {
	creator, policyCreator string // createdBy; a token's is its owner's

	missing, exists, created, updated, deleted, settingsUpdated phrase
	damagedSettings, damagedDelete                              phrase

	policyCreated, policyUpdated, policyDeleted, policyNotUpdated, policyNotDeleted phrase
	tokenMissing, revokeMissing                                                     phrase
}

const (
	async   = ", this is async process, it will take some time to start reflecting"
	refresh = " is marked to refresh settings, this may take a while"
	retry   = " couldnot happend, please try again"
)

var (
	productMissingOnWrite = refused("Product {name} does not exists in this tenant")
	policyExists          = refused("Retention with the same type exists already, please update the stored one")
	tokenRevoked          = done("Token has been revoked")
	tokenNotRevoked       = refused("Token couldnot revoke at this moment, try again")
)

var wordings = map[Kind]*wording{
	Tenant: {
		creator:       "system",
		policyCreator: "system",
		missing:       notFound("Tenant {name} does not exists in this cluster"),
		exists:        refused("Tenant {name} already exists in the cluster"),
		created:       done("Tenant has been created"),
		deleted: done("Tenant is marked for deletion, this is an async process, andy will disconnect connections " +
			"to this tenant, if you try to create a new tenant with the same name it may not work for now"),
		settingsUpdated:  done("Settings have been updated, tenant in the cluster" + refresh),
		damagedDelete:    refused("Tenant couldn't delete at this moment"),
		policyCreated:    done("Tenant Retention has been created" + async),
		policyUpdated:    done("Tenant Retention has been updated" + async),
		policyDeleted:    done("Tenant Retention has been deleted" + async),
		policyNotUpdated: refused("Update of Tenant Retention" + retry),
		policyNotDeleted: refused("Update of tenant retention deleted" + retry),
		tokenMissing:     notFound("Tenant Token does not exists"),
		revokeMissing:    notFound("Tenant Token does not exists"),
	},
	Product: {
		creator:       "system",
		policyCreator: "SYSTEM",
		missing:       notFound("Product {name} does not exists in {parent}"),
		exists:        refused("Product already exists"),
		created:       done("Product has been created"),
		deleted: done("Product is marked for deletion, this is an async process, andy will disconnect connections " +
			"to this product, if you try to create a new product with the same name it may not work for now"),
		settingsUpdated:  done("Product settings have been updated, product in the tenant" + refresh),
		damagedSettings:  crash,
		damagedDelete:    crash,
		policyCreated:    done("Product retention has been created" + async),
		policyUpdated:    done("Product retention has been updated" + async),
		policyDeleted:    done("Product retention has been deleted" + async),
		policyNotUpdated: refused("Update of Product retention" + retry),
		policyNotDeleted: refused("Delete of Product retention" + retry),
		tokenMissing:     notFound("Token with this key do not exists"),
		revokeMissing:    crash,
	},
	Component: {
		creator:          "SYSTEM",
		policyCreator:    "SYSTEM",
		missing:          notFound("Component {name} does not exists in {parent}"),
		exists:           refused("Component already exists"),
		created:          done("Component has been created"),
		updated:          done("Component has been updated"),
		deleted:          done("Component has been deleted" + async),
		settingsUpdated:  done("Component settings have been updated, product in the tenant" + refresh),
		damagedSettings:  refused("Something went wrong, component settings couldnot be updated"),
		damagedDelete:    refused("Something went wrong, component couldnot be deleted"),
		policyCreated:    done("Component retention has been created" + async),
		policyUpdated:    done("Component retention has been updated" + async),
		policyDeleted:    done("Component retention has been deleted" + async),
		policyNotUpdated: refused("Update of Component retention" + retry),
		policyNotDeleted: refused("Delete of Component retention" + retry),
		tokenMissing:     notFound("Token with this key do not exists"),
		revokeMissing:    tokenNotRevoked,
	},
	Topic: {
		creator: "SYSTEM",
		missing: notFound("Topic {name} does not exists in {parent}"),
		exists:  refused("Topic {name} already exists"),
		created: done("Topic {name} has been created"),
		updated: done("Topic {name} has been updated"),
		deleted: done("Topic has been deleted" + async),
		settingsUpdated: done("Topic settings have been updated, this topic" + refresh +
			". It also can disconnect clients connected to this topic"),
		damagedSettings: refused("Something went wrong, topic settings couldnot be updated"),
	},
	Producer: {
		creator: "SYSTEM",
		missing: notFound("Producer {name} does not exists in {parent}"),
		exists:  notFound("Producer {name} already exists in {parent}"),
		created: done("Producer {name} has been created"),
		deleted: done("Producer is marked for deletion" + async),
	},
	Subscription: {
		creator: "SYSTEM",
		missing: notFound("Subscription {name} does not exists in {parent}"),
		exists:  notFound("Subscription {name} already exists in {parent}"),
		created: done("Subscription {name} has been created"),
		deleted: done("Subscription is marked for deletion" + async),
	},
}

func (c *call) words() *wording { return wordings[c.kind] }

func (c *call) say(p phrase) *answer { return p.about(c.names) }
