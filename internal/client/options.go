package client

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Option names an argument of the provider.
type Option string

// The arguments.
const (
	OptionEndpoint           Option = "endpoint"
	OptionUsername           Option = "username"
	OptionPassword           Option = "password"
	OptionCACertificate      Option = "ca_certificate"
	OptionClientCertificate  Option = "client_certificate"
	OptionClientKey          Option = "client_key"
	OptionInsecureSkipVerify Option = "insecure_skip_verify"
	OptionHeaders            Option = "headers"
	OptionRequestTimeout     Option = "request_timeout"
	OptionMaxRetries         Option = "max_retries"
	OptionAdoptExisting      Option = "adopt_existing"
)

// Env is the environment variable that stands in for the argument.
func (o Option) Env() string { return "ANDYX_" + strings.ToUpper(string(o)) }

// Flag reads the argument as true or false: the given text, or else the environment's. Its error is an OptionError.
func (o Option) Flag(given string) (bool, error) {
	text := cmp.Or(strings.TrimSpace(cmp.Or(given, os.Getenv(o.Env()))), "false")
	on, err := strconv.ParseBool(text)
	if err != nil {
		return false, OptionError{o, fmt.Sprintf("is %q; write true or false", text)}
	}
	return on, nil
}

// Options is the arguments as a user wrote them. An empty one is read from the environment.
type Options struct {
	Endpoint, Username, Password                string
	CACertificate, ClientCertificate, ClientKey string
	InsecureSkipVerify                          string
	RequestTimeout, MaxRetries                  string
	AdoptExisting                               string
	Headers                                     map[string]string

	UserAgent string
	Timeouts  Timeouts // DefaultTimeouts when zero
}

// OptionError is one argument that cannot be used. It never repeats a secret.
type OptionError struct {
	Option Option
	Reason string
}

func (e OptionError) Error() string {
	if e.Option == OptionHeaders {
		return fmt.Sprintf("%s %s", e.Option, e.Reason)
	}
	return fmt.Sprintf("%s (or %s) %s", e.Option, e.Option.Env(), e.Reason)
}

// OptionErrors is all that is wrong with a set of Options.
type OptionErrors []OptionError

func (e OptionErrors) Error() string {
	lines := make([]string, len(e))
	for i, problem := range e {
		lines[i] = problem.Error()
	}
	return strings.Join(lines, "\n")
}

func (e *OptionErrors) add(option Option, format string, args ...any) {
	*e = append(*e, OptionError{option, fmt.Sprintf(format, args...)})
}

const (
	mostRetries   = 100
	byteOrderMark = "\uFEFF"
)

// config is Options, checked.
type config struct {
	endpoint           *url.URL
	username, password string
	headers            http.Header
	tls                *tls.Config
	timeout            time.Duration
	retries            int
	adopt              bool
}

func (o Options) resolve() (config, error) {
	var problems OptionErrors
	value := func(option Option, given string) string { return cmp.Or(given, os.Getenv(option.Env())) }
	required := func(option Option, given string) string {
		text := value(option, given)
		if text == "" {
			problems.add(option, "is not set, and has no default")
		}
		return text
	}
	credential := func(option Option, given string) string {
		text := required(option, given)
		if strings.Contains(text, ":") {
			problems.add(option, `contains ":". The node splits credentials at ":", so the login can never succeed; change it on the node`)
		}
		return text
	}
	flag := func(option Option, given string) bool {
		on, err := option.Flag(given)
		if problem, invalid := errors.AsType[OptionError](err); invalid {
			problems = append(problems, problem)
		}
		return on
	}

	var cfg config
	var err error
	if text := required(OptionEndpoint, o.Endpoint); text != "" {
		cfg.endpoint, err = parseEndpoint(text)
		if err != nil {
			problems.add(OptionEndpoint, `%s; write it like "http://localhost:6540"`, err)
		}
	}
	cfg.username = credential(OptionUsername, o.Username)
	cfg.password = credential(OptionPassword, o.Password)
	cfg.adopt = flag(OptionAdoptExisting, o.AdoptExisting)
	cfg.headers = parseHeaders(o.Headers, &problems)
	cfg.tls = parseTLS(value(OptionCACertificate, o.CACertificate), value(OptionClientCertificate, o.ClientCertificate),
		value(OptionClientKey, o.ClientKey), &problems)
	cfg.tls.InsecureSkipVerify = flag(OptionInsecureSkipVerify, o.InsecureSkipVerify)

	timeout := cmp.Or(strings.TrimSpace(value(OptionRequestTimeout, o.RequestTimeout)), "30s")
	cfg.timeout, err = time.ParseDuration(timeout)
	if err != nil || cfg.timeout <= 0 {
		problems.add(OptionRequestTimeout, `is %q; write a positive duration with its unit, such as "30s" or "2m"`, timeout)
	}
	retries := cmp.Or(strings.TrimSpace(value(OptionMaxRetries, o.MaxRetries)), "4")
	cfg.retries, err = strconv.Atoi(retries)
	if err != nil || cfg.retries < 0 || cfg.retries > mostRetries {
		problems.add(OptionMaxRetries, "is %q; write a whole number from 0 to %d", retries, mostRetries)
	}
	if problems != nil {
		return config{}, problems
	}
	return cfg, nil
}

// credentialsHint explains a 401. Credentials are sent untrimmed, because the node's own may end in a line break.
func (c config) credentialsHint() string {
	hint := "The username or password is wrong. Check username and password, or ANDYX_USERNAME and ANDYX_PASSWORD."
	check := func(option Option, text string) {
		switch {
		case strings.HasPrefix(text, byteOrderMark):
			hint += fmt.Sprintf(" The %s starts with a byte order mark (BOM). Save its file as UTF-8 without one.", option)
		case text != strings.TrimSpace(text):
			hint += fmt.Sprintf(" The %s starts or ends with a newline or space, as text from file() or a secret store "+
				"often does. Remove it, for example with trimspace().", option)
		}
	}
	check(OptionUsername, c.username)
	check(OptionPassword, c.password)
	return hint
}

// parseEndpoint returns the node's base address. Its errors leave the text out, which may hold a password.
func parseEndpoint(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("is not an http:// or https:// address")
	case u.User != nil:
		return nil, errors.New("contains credentials, which belong in username and password")
	case u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("has a query or fragment")
	}
	base := strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), apiRoot)
	return url.Parse(u.Scheme + "://" + u.Host + base)
}

func parseHeaders(given map[string]string, problems *OptionErrors) http.Header {
	headers := http.Header{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		// A secret read with file() ends in a newline, and HTTP ignores space around a value.
		value := strings.TrimSpace(given[name])
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			problems.add(OptionHeaders, "has a key that is not a header name; use letters, digits and hyphens")
		case !httpguts.ValidHeaderFieldValue(value):
			problems.add(OptionHeaders, "has a line break or control character in the value of %q; remove it", name)
		case strings.EqualFold(name, "Authorization"):
			problems.add(OptionHeaders, "sets Authorization, which carries the node's own username and password; "+
				"configure the gateway to read another header")
		}
		headers.Set(name, value)
	}
	return headers
}

func parseTLS(ca, certificate, key string, problems *OptionErrors) *tls.Config {
	const usePEM = `give the PEM text itself, such as file("name.pem"), not a path`
	// Windows editors start a file with a byte order mark, so a bundle of such files has several.
	clean := strings.NewReplacer(byteOrderMark, "").Replace
	ca, certificate, key = clean(ca), clean(certificate), clean(key)
	settings := &tls.Config{MinVersion: tls.VersionTLS12}
	if ca != "" {
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM([]byte(ca)) {
			problems.add(OptionCACertificate, "contains no certificate; %s", usePEM)
		}
	}
	switch {
	case certificate != "" && key == "":
		problems.add(OptionClientKey, "is not set, and client_certificate needs it")
	case certificate == "" && key != "":
		problems.add(OptionClientCertificate, "is not set, and client_key needs it")
	case certificate != "":
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err != nil {
			problems.add(OptionClientCertificate, "and client_key are not a usable pair (%s); %s", err, usePEM)
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	return settings
}
