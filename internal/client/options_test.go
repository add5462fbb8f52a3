package client

import (
	"strings"
	"testing"
	"time"
)

func withoutEnvironment(t *testing.T) {
	for _, option := range []Option{
		OptionEndpoint, OptionUsername, OptionPassword, OptionCACertificate, OptionClientCertificate, OptionClientKey,
		OptionInsecureSkipVerify, OptionRequestTimeout, OptionMaxRetries, OptionAdoptExisting,
	} {
		t.Setenv(option.Env(), "")
	}
}

func TestEndpointsReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"http://node:6540": "http://node:6540", " HTTP://node:6540/ \n": "http://node:6540",
		"https://node/api/v3": "https://node", "https://node/a%20b/api/v3//": "https://node/a%20b",
	} {
		if got, err := parseEndpoint(text); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestAnArgumentOutranksItsVariable(t *testing.T) {
	withoutEnvironment(t)
	for option, value := range map[Option]string{
		OptionEndpoint: "http://node", OptionUsername: "env", OptionPassword: "env", OptionAdoptExisting: "true",
		OptionRequestTimeout: "2m", OptionMaxRetries: "9", OptionInsecureSkipVerify: "1",
	} {
		t.Setenv(option.Env(), value)
	}
	cfg, err := Options{Username: "given", AdoptExisting: "false", MaxRetries: "0"}.resolve()
	if err != nil || cfg.username != "given" || cfg.password != "env" || cfg.adopt || cfg.retries != 0 ||
		cfg.timeout != 2*time.Minute || !cfg.tls.InsecureSkipVerify {
		t.Errorf("got %+v, %v", cfg, err)
	}
}

func TestBadOptionsAreNamedWithoutTheirSecrets(t *testing.T) {
	withoutEnvironment(t)
	for want, change := range map[string]func(*Options){
		"ANDYX_USERNAME) is not set":      func(o *Options) { o.Username = "" },
		"not an http:// or https://":      func(o *Options) { o.Endpoint = "admin:s3cret@node:6540" },
		"belong in username and password": func(o *Options) { o.Endpoint = "http://admin:s3cret@node" },
		"login can never succeed":         func(o *Options) { o.Password = "s3cret:1" },
		"PEM text itself":                 func(o *Options) { o.CACertificate = "/etc/ca.pem" },
		"client_key needs it":             func(o *Options) { o.ClientKey = "s3cret" },
		"not a usable pair":               func(o *Options) { o.ClientKey, o.ClientCertificate = "s3cret", "x" },
		"line break":                      func(o *Options) { o.Headers = map[string]string{"X-Key": "s3cret\r\nX-Other: 1"} },
		"not a header name":               func(o *Options) { o.Headers = map[string]string{"X-Key: s3cret": ""} },
		"sets Authorization":              func(o *Options) { o.Headers = map[string]string{"authorization": "s3cret"} },
		"from 0 to 100":                   func(o *Options) { o.MaxRetries = "-1" },
		"write true or false":             func(o *Options) { o.AdoptExisting = "yes" },
	} {
		options := Options{Endpoint: "http://node", Username: "admin", Password: "s3cret"}
		change(&options)
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
