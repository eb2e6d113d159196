package dialect

import (
	"cmp"
	"strings"

	"lymer/internal/event"
)

var (
	oktaType      = event.KeyOf("eventType")
	oktaResult    = event.KeyOf("outcome.result")
	oktaReason    = event.KeyOf("outcome.reason")
	oktaTarget    = keys("target.alternateId", "target.displayName")
	oktaTargetApp = event.KeyOf("target.displayName")
	oktaGrant     = event.KeyOf("debugContext.debugData.privilegeGranted")
	oktaTargets   = event.KeyOf("target")
	oktaTargetIs  = [3]event.Key{event.KeyOf("target.type"), event.KeyOf("target.displayName"), event.KeyOf("target.id")}
)

func okta() product {
	// The log does not name its organisation.
	derive := inTurn(cloudTime("published"), cloudTenant("okta"), func(e *event.Event) {
		switch e.Get(oktaResult) {
		case "SUCCESS", "ALLOW":
			setOutcome(e, cloudSuccess)
		case "DENY":
			setOutcome(e, cloudDenied)
		case "FAILURE":
			setOutcome(e, cloudFailure)
		}
	})
	return product{
		name:       "okta",
		syntaxes:   cloudSyntaxes(),
		recognises: having("eventType", "published", "actor.type"),
		ids:        keys("uuid"),
		sigma:      "okta",
		services:   []string{"okta"},
		meanings:   map[string]meaning{"": cloudMeaning(derive, oktaDescribe)},
		common: cloudCaller{
			accounts:    keys("actor.alternateId", "actor.displayName"),
			addresses:   keys("client.ipAddress"),
			clients:     keys("client.userAgent.rawUserAgent"),
			credentials: keys("transaction.detail.requestApiTokenId", "authenticationContext.externalSessionId"),
		}.describe,
	}
}

func oktaDescribe(e *event.Event, a *event.Activity) {
	kind := e.Get(oktaType)
	called(e, a, e.Join("okta:", kind), first(e, oktaTarget...))
	if a.Credential == "unknown" {
		a.Credential = ""
	}
	switch {
	case kind == "user.session.start":
		signedIn(e, a, "Okta", e.Get(oktaReason))
	case kind == "user.authentication.sso":
		signedIn(e, a, e.Get(oktaTargetApp), e.Get(oktaReason))
	case strings.HasPrefix(kind, "user.authentication.auth_via_") && e.Get(cloudOutcome.Key) == cloudFailure:
		signedIn(e, a, "Okta", e.Get(oktaReason))
	case !succeeded(e):
	case kind == "user.lifecycle.create":
		a.Verb, a.Detail = event.CreatedAccount, ""
	case kind == "user.account.reset_password":
		a.Verb, a.Detail = event.ChangedAccount, "password reset"
	case kind == "user.account.privilege.grant":
		a.Verb, a.Detail = event.Granted, cmp.Or(e.Get(oktaGrant), "an administrator's role")
	case kind == "group.user_membership.add":
		a.Verb = event.Granted
		a.Detail, _ = oktaTargetOf(e, "UserGroup")
	case kind == "system.api_token.create":
		_, a.Identity = oktaTargetOf(e, "Token")
		a.Target = a.Account
	}
}

func oktaTargetOf(e *event.Event, kind string) (name, id string) {
	eachObject(e, oktaTargets, oktaTargetIs, func(target [3]string) {
		if target[0] == kind {
			name, id = target[1], target[2]
		}
	})
	return name, id
}
