package client_test

import (
	"strings"
	"testing"

	"terraform-provider-andyx/internal/client"
)

func TestPEMFromAWindowsEditorIsAccepted(t *testing.T) {
	certificate, key := clientIdentity(t)
	for _, newline := range []string{"\n", "\r\n"} {
		saved := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", newline) }
		_, err := client.New(client.Options{
			Endpoint: "https://node.invalid", Username: "admin", Password: "admin",
			CACertificate: "# a bundle\n" + saved(certificate), ClientCertificate: saved(certificate), ClientKey: saved(key),
		})
		check(t, err)
	}
}

func TestInvisibleCharactersInRefusedCredentialsAreNamed(t *testing.T) {
	n, _ := start(t, client.Options{})
	for want, credentials := range map[string][2]string{
		"password starts or ends with a newline": {"admin", "admin\n"},
		"username starts or ends with a newline": {"admin\r\n", "admin"},
		"password starts with a byte order mark": {"admin", "\uFEFFadmin"},
	} {
		node, err := client.New(client.Options{Endpoint: n.Endpoint, Username: credentials[0], Password: credentials[1]})
		check(t, err)
		_, err = node.Create(t.Context(), shop, asIs)
		says(t, err, "401", want)
	}
}
