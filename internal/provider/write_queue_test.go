package provider_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/x509"
	"encoding/csv"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const (
	queueConfig    = examples + "write-queue/haproxy.cfg"
	queueComponent = "default/shop/orders"
	queueWriters   = 3
	queueTopic     = `resource "andyx_topic" "it" {
		component_id = "` + queueComponent + `"
		name         = "placed"
	}`
)

// writeQueue is HAProxy with the shipped configuration. Each endpoint has its own port, and so its own write lock.
type writeQueue struct {
	*acctest.Node
	endpoints []string
	stats     string
}

func findHAProxy(t *testing.T) string {
	for _, name := range []string{"haproxy", "/usr/sbin/haproxy"} { // only root has sbin on PATH in Debian
		if found, err := exec.LookPath(name); err == nil {
			return found
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("haproxy is not installed, and CI must test the write queue")
	}
	t.Skip("haproxy is not installed")
	return ""
}

// serveImpatiently closes a connection as soon as its peer stops sending, while the write goes on. Go's server
// would keep it open, and so hide a queue that passes on a client's hang-up.
func serveImpatiently(t *testing.T, node *sandbox.Node) (address string) {
	type connKey struct{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, _ := r.Context().Value(connKey{}).(net.Conn)
		defer context.AfterFunc(r.Context(), func() { _ = conn.Close() })()
		node.ServeHTTP(w, r)
	}))
	server.Config.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, conn)
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func startWriteQueue(t *testing.T) writeQueue { return startWriteQueueWith(t, queueConfig) }

func startWriteQueueWith(t *testing.T, config string) writeQueue {
	haproxy := findHAProxy(t)
	q := writeQueue{Node: acctest.Sandbox(t, sandbox.Recorded)}
	q.Fill(queueComponent)

	// HAProxy inherits open sockets, so no other test can take a port first. The last one is for its statistics.
	var sockets []*os.File
	var binds []string
	for i := range queueWriters + 1 {
		port := httptest.NewUnstartedServer(nil)
		port.URL = "http://" + port.Listener.Addr().String()
		t.Cleanup(func() { harness.Stop(port) })
		listener, _ := port.Listener.(*net.TCPListener)
		socket, err := listener.File()
		q.Check(err)
		defer func() { q.Check(socket.Close()) }()
		sockets, binds, q.endpoints = append(sockets, socket), append(binds, fmt.Sprintf("fd@%d", 3+i)), append(q.endpoints, port.URL)
	}
	q.endpoints, q.stats = q.endpoints[:queueWriters], q.endpoints[queueWriters]+"/;csv"
	statsConfig := filepath.Join(t.TempDir(), "stats.cfg")
	q.Check(os.WriteFile(statsConfig, fmt.Appendf(nil, "frontend stats\n bind %s\n no log\n stats uri /\n", binds[queueWriters]), 0o600))

	var log bytes.Buffer
	cmd := exec.Command(haproxy, "-db", "-f", config, "-f", statsConfig)
	cmd.Env = []string{"ANDYX_QUEUE_LISTEN=" + strings.Join(binds[:queueWriters], ","), "ANDYX_QUEUE_NODE=" + serveImpatiently(t, q.Node.Node)}
	cmd.ExtraFiles, cmd.Stdout, cmd.Stderr = sockets, &log, &log
	q.Check(cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if t.Failed() {
			t.Log(&log)
		}
	})
	q.waitingWrites() // answers once HAProxy runs
	return q
}

func (q writeQueue) waitingWrites() int { return q.statistic("qcur") }

func (q writeQueue) refusedWrites() int { return q.statistic("hrsp_4xx") + q.statistic("hrsp_5xx") }

// statistic reads one of HAProxy's counters for the writes backend.
func (q writeQueue) statistic(column string) int {
	resp, err := (&http.Client{Timeout: time.Minute}).Get(q.stats)
	q.Check(err)
	rows, err := csv.NewReader(resp.Body).ReadAll()
	q.Check(errors.Join(err, resp.Body.Close()))
	row := rows[slices.IndexFunc(rows, func(row []string) bool { return row[0] == "writes" && row[1] == "BACKEND" })]
	count, err := strconv.Atoi(row[slices.Index(rows[0], column)])
	q.Check(err)
	return count
}

func (q writeQueue) client(writer int) harness.RawClient {
	return harness.RawClient{Endpoint: q.endpoints[writer], Username: q.Username, Password: q.Password}
}

// dial is for a test that must control its connection, which an http.Client would pool.
func (q writeQueue) dial(t *testing.T) *net.TCPConn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(q.endpoints[0], "http://"))
	q.Check(err)
	t.Cleanup(func() { _ = conn.Close() })
	tcp, _ := conn.(*net.TCPConn)
	return tcp
}

func (q writeQueue) request(method, id, body string) *http.Request {
	req, err := http.NewRequest(method, q.endpoints[0]+"/api/v3"+harness.Route(id), strings.NewReader(body))
	q.Check(err)
	req.SetBasicAuth(q.Username, q.Password)
	req.Header.Set("Content-Type", "application/json")
	return req
}

// holdRequests keeps requests inside the node until release is called, and counts those that have arrived.
func holdRequests(t *testing.T, node *sandbox.Node, method string) (arrived *atomic.Int32, release func()) {
	arrived, released := new(atomic.Int32), make(chan struct{})
	node.Inject(sandbox.Fault{Method: method, Before: func() { arrived.Add(1); <-released }})
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return arrived, release
}

// awaitTraffic has a deadline only so that a failure ends.
func awaitTraffic(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// applyFromEach starts one apply of ten topics for each endpoint. The function that it returns waits for them.
func applyFromEach(t *testing.T, n *acctest.Node, endpoints []string) func() []acctest.Result {
	var runs sync.WaitGroup
	results := make([]acctest.Result, len(endpoints))
	for i, endpoint := range endpoints {
		cli := acctest.NewCLI(t, n).Configure(fmt.Sprintf(`resource "andyx_topic" "it" {
			count = 10
			component_id = %q
			name = "writer-%d-${count.index}"
		}`, queueComponent, i))
		cli.Setenv("ANDYX_ENDPOINT", endpoint)
		// The first write is held until the slowest CLI has started.
		cli.Setenv("ANDYX_REQUEST_TIMEOUT", "5m")
		cli.Setenv("ANDYX_MAX_RETRIES", "100")
		runs.Go(func() { results[i] = cli.Apply() })
	}
	return func() []acctest.Result { runs.Wait(); return results }
}

func TestWritersWithSeparateLocksOverlapWithoutTheWriteQueue(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	// A node of its own, because harm to n fails the test.
	n.Node = sandbox.New(sandbox.Options{Latency: 50 * time.Millisecond})
	n.Fill(queueComponent)
	var endpoints []string
	for range queueWriters {
		port := httptest.NewServer(n.Node)
		t.Cleanup(func() { harness.Stop(port) })
		endpoints = append(endpoints, port.URL)
	}
	arrived, release := holdRequests(t, n.Node, http.MethodPost)
	finish := applyFromEach(t, n, endpoints)
	awaitTraffic(t, "the node holds a write of each writer", func() bool { return arrived.Load() == queueWriters })
	release()
	finish()
	equal(t, "the node saw writes overlap", strings.Contains(fmt.Sprint(n.Harm()), "overlapping write"), true)
}

// The sandbox fails the test if two writes overlap.
func TestWritersWithSeparateLocksNeverOverlapBehindTheWriteQueue(t *testing.T) {
	q := startWriteQueue(t)
	arrived, release := holdRequests(t, q.Node.Node, http.MethodPost)
	finish := applyFromEach(t, q.Node, q.endpoints)
	awaitTraffic(t, "each writer has sent a write", func() bool { return int(arrived.Load())+q.waitingWrites() >= queueWriters })
	equal(t, "writes in the node", arrived.Load(), 1)
	release()
	for _, result := range finish() {
		result.WarningCount(0)
	}
	equal(t, "topics", len(acctest.Read[[]string](q.Node, harness.Route(queueComponent)+"/topics")), 10*queueWriters)
}

func TestTheWriteQueuePassesReadsInParallelBesideAWrite(t *testing.T) {
	const readers = 8
	q := startWriteQueue(t)
	writes, releaseWrite := holdRequests(t, q.Node.Node, http.MethodPost)
	reads, releaseReads := holdRequests(t, q.Node.Node, http.MethodGet)
	done := make(chan error, readers+1)
	send := func(method, id, body string) {
		_, err := q.client(0).Must(method, harness.Route(id), body)
		done <- err
	}
	go send(http.MethodPost, queueComponent+"/placed", "{}")
	for range readers {
		go send(http.MethodGet, queueComponent, "")
	}
	awaitTraffic(t, "the node holds them all", func() bool { return writes.Load() == 1 && reads.Load() == readers })
	releaseReads()
	for range readers {
		q.Check(<-done)
	}
	releaseWrite()
	q.Check(<-done)
}

func TestAClientThatGivesUpKeepsItsSlotInTheWriteQueue(t *testing.T) {
	for name, linger := range map[string]int{"close": -1, "reset": 0} {
		t.Run(name, func(t *testing.T) {
			q := startWriteQueue(t)
			arrived, release := holdRequests(t, q.Node.Node, http.MethodPost)
			conn := q.dial(t)
			q.Check(q.request(http.MethodPost, queueComponent+"/abandoned", "{}").Write(conn))
			awaitTraffic(t, "the node holds the write", func() bool { return arrived.Load() == 1 })
			q.Check(errors.Join(conn.SetLinger(linger), conn.Close()))

			// Only the first write is held, so a write that slips through is answered with 200.
			q.ClearFaults()
			status, _, err := q.client(1).Do(http.MethodPost, harness.Route(queueComponent+"/next"), "{}")
			q.Check(err)
			equal(t, "the answer to the next write", status, http.StatusTooManyRequests)
			equal(t, "writes that reached the node", len(q.Writes()), 1)

			release()
			_, err = q.client(1).Must(http.MethodPost, harness.Route(queueComponent+"/next"), "{}")
			q.Check(err)
			equal(t, "the abandoned write landed", q.Exists(harness.Route(queueComponent+"/abandoned")), true)
		})
	}
}

// queueConfigWithTLS follows the advice in the shipped configuration. The client trusts the certificate, and offers HTTP/2.
func queueConfigWithTLS(t *testing.T) (config string, client *http.Client) {
	issuer := httptest.NewUnstartedServer(nil)
	issuer.EnableHTTP2 = true
	issuer.StartTLS()
	issuer.Close()
	key, keyErr := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	shipped, readErr := os.ReadFile(queueConfig)
	config, certificate := filepath.Join(t.TempDir(), "haproxy.cfg"), filepath.Join(t.TempDir(), "andyx.pem")
	const bind = `bind "$ANDYX_QUEUE_LISTEN"`
	advice := strings.Replace(regexp.MustCompile(` ssl crt .*`).FindString(string(shipped)), "/etc/haproxy/andyx.pem", certificate, 1)
	if err := errors.Join(keyErr, readErr,
		os.WriteFile(config, []byte(strings.Replace(string(shipped), bind, bind+advice, 1)), 0o600),
		os.WriteFile(certificate, slices.Concat(
			pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}),
			pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return config, issuer.Client()
}

func TestACancelledWriteKeepsItsSlotInTheWriteQueueWithTLS(t *testing.T) {
	config, client := queueConfigWithTLS(t)
	q := startWriteQueueWith(t, config)
	send := func(ctx context.Context, method, id string) (status int, protocol string, _ error) {
		req := q.request(method, id, "{}").WithContext(ctx)
		req.URL.Scheme = "https"
		resp, err := client.Do(req)
		if err != nil {
			return 0, "", err
		}
		return resp.StatusCode, resp.TLS.NegotiatedProtocol, resp.Body.Close()
	}
	_, protocol, err := send(t.Context(), http.MethodGet, queueComponent)
	q.Check(err)
	// Before 2.8, HAProxy negotiates nothing without alpn, so this notices its absence there too.
	if protocol != "http/1.1" {
		t.Errorf("the queue negotiated %q with a client that offers h2, want http/1.1", protocol)
	}

	arrived, release := holdRequests(t, q.Node.Node, http.MethodPost)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() {
		_, _, err := send(ctx, http.MethodPost, queueComponent+"/abandoned")
		done <- err
	}()
	awaitTraffic(t, "the node holds the write", func() bool { return arrived.Load() == 1 })
	cancel()
	equal(t, "the write was cancelled", errors.Is(<-done, context.Canceled), true)

	q.ClearFaults()
	status, _, err := send(t.Context(), http.MethodPost, queueComponent+"/next")
	q.Check(err)
	equal(t, "the answer to the next write", status, http.StatusTooManyRequests)
	equal(t, "writes that reached the node", len(q.Writes()), 1)

	release()
	status, _, err = send(t.Context(), http.MethodPost, queueComponent+"/next")
	q.Check(err)
	equal(t, "the answer once the slot is free", status, http.StatusOK)
}

// With its default request_timeout, the provider must hear of the queue's timeout before it gives up itself.
func TestTheProviderRepeatsAWriteThatTimedOutInTheWriteQueue(t *testing.T) {
	q := startWriteQueue(t)
	arrived, release := holdRequests(t, q.Node.Node, http.MethodPut)
	done := make(chan error, 1)
	go func() {
		_, err := q.client(0).Must(http.MethodPut, harness.Route("default/shop")+"?description=slow", "")
		done <- err
	}()
	awaitTraffic(t, "the node holds the write", func() bool { return arrived.Load() == 1 })
	cli := acctest.NewCLI(t, q.Node).Configure(queueTopic)
	cli.Setenv("ANDYX_ENDPOINT", q.endpoints[1])
	cli.Setenv("ANDYX_MAX_RETRIES", "0")
	cli.Apply().Fails("answered 429", "write queue is busy")
	equal(t, "writes that reached the node", len(q.Writes()), 1)

	cli.Setenv("ANDYX_MAX_RETRIES", "4")
	result := make(chan acctest.Result, 1)
	refused := q.refusedWrites()
	go func() { result <- cli.Apply() }()
	awaitTraffic(t, "the write has timed out once more", func() bool { return q.refusedWrites() > refused })
	release()
	q.Check(<-done)
	(<-result).WarningCount(0)
	equal(t, "writes that reached the node", len(q.Writes()), 2)
}

func TestTheWriteQueueNeverRepeatsAWriteAndKeepsTheNodesAnswer(t *testing.T) {
	const hungUp = 0
	for name, c := range map[string]struct {
		fault  sandbox.Fault
		reused bool // the client's connection has carried a request before
		want   int
	}{
		"500":                          {sandbox.Fault{Status: http.StatusInternalServerError}, false, http.StatusInternalServerError},
		"500, reused connection":       {sandbox.Fault{Status: http.StatusInternalServerError}, true, http.StatusInternalServerError},
		"503":                          {sandbox.Fault{Status: http.StatusServiceUnavailable}, false, http.StatusServiceUnavailable},
		"503, reused connection":       {sandbox.Fault{Status: http.StatusServiceUnavailable}, true, http.StatusServiceUnavailable},
		"no answer":                    {sandbox.Fault{Drop: true}, false, http.StatusBadGateway},
		"no answer, reused connection": {sandbox.Fault{Drop: true}, true, http.StatusBadGateway},
	} {
		t.Run(name, func(t *testing.T) {
			q := startWriteQueue(t)
			conn := q.dial(t)
			answers := bufio.NewReader(conn)
			send := func(method string) int {
				q.Check(q.request(method, queueComponent, "").Write(conn))
				if _, err := answers.Peek(1); errors.Is(err, io.EOF) {
					return hungUp
				}
				resp, err := http.ReadResponse(answers, nil)
				q.Check(err)
				q.Check(resp.Body.Close()) // which reads the rest
				return resp.StatusCode
			}
			if c.reused {
				equal(t, "the read's status", send(http.MethodGet), http.StatusOK)
			}
			q.Inject(c.fault)
			status := send(http.MethodDelete)
			if status == hungUp && c.reused { // HAProxy 2.6 does that where 3.0 answers 502, and the provider treats them alike
				status = http.StatusBadGateway
			}
			equal(t, "status", status, c.want)
			equal(t, "writes that reached the node", len(q.Writes()), 1)
		})
	}
}

func TestTheProviderDoesNotRepeatAStoredWriteWhoseAnswerTheWriteQueueLost(t *testing.T) {
	q := startWriteQueue(t)
	q.Inject(sandbox.Fault{Method: http.MethodPost, Drop: true, Apply: true})
	cli := acctest.NewCLI(t, q.Node).Configure(queueTopic)
	cli.Setenv("ANDYX_ENDPOINT", q.endpoints[0])
	cli.Apply().WarningCount(0)
	equal(t, "writes that reached the node", len(q.Writes()), 1)
	equal(t, "the topic exists", q.Exists(harness.Route(queueComponent+"/placed")), true)
}
