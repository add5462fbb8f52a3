package client_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func clientIdentity(t *testing.T) (certificate, key string) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	return asPEM("CERTIFICATE", der), asPEM("PRIVATE KEY", keyDER)
}

func TestAGatewayWithAPrivateCAMutualTLSAndAHeader(t *testing.T) {
	node := http.StripPrefix("/andyx", sandbox.New(sandbox.Options{}))
	gateway := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Gateway-Key") != "open sesame" {
			http.Error(w, "no key", http.StatusForbidden)
			return
		}
		node.ServeHTTP(w, r)
	}))
	certificate, key := clientIdentity(t)
	gateway.TLS = &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	gateway.TLS.ClientCAs.AppendCertsFromPEM([]byte(certificate))
	gateway.Config.ErrorLog = log.New(io.Discard, "", 0)
	gateway.StartTLS()
	defer harness.Stop(gateway)

	try := func(change func(*client.Options)) error {
		options := client.Options{
			Endpoint: gateway.URL + "/andyx/", CACertificate: asPEM("CERTIFICATE", gateway.Certificate().Raw),
			ClientCertificate: certificate, ClientKey: key, Headers: map[string]string{"x-gateway-key": "open sesame\n"},
			AdoptExisting: "true",
		}
		change(&options)
		_, err := connect(t, options).Create(t.Context(), shop, asIs)
		return err
	}
	check(t, try(func(*client.Options) {}))
	check(t, try(func(o *client.Options) { o.CACertificate, o.InsecureSkipVerify = "", "true" }))
	says(t, try(func(o *client.Options) { o.CACertificate = "" }), "not trusted", "ca_certificate")
	says(t, try(func(o *client.Options) { o.ClientCertificate, o.ClientKey = "", "" }), "client_certificate")
	says(t, try(func(o *client.Options) { o.Headers = nil }), "403", "no key", "headers")
	says(t, try(func(o *client.Options) { o.Endpoint = strings.Replace(o.Endpoint, "https", "http", 1) }), "http://")
}

func TestHTTPSOnAnHTTPPortIsNamed(t *testing.T) {
	n, _ := start(t, client.Options{})
	_, err := connect(t, client.Options{Endpoint: strings.Replace(n.Endpoint, "http", "https", 1)}).Version(t.Context())
	says(t, err, "HTTPS on an HTTP port")
}

func TestARedirectIsNotFollowedAndNamesTheAddress(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Times: 1, Status: 307, Header: http.Header{"Location": {n.Endpoint + "/other/api/v3/node/version?token=x"}}})
	_, err := node.Version(t.Context())
	says(t, err, "307", `set endpoint to "`+n.Endpoint+`/other"`)
	equal(t, "requests", len(n.Requests()), 1)
}
