package testdb

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/base/trinohttp"
	"github.com/dcgen/dcgen/internal/testkit/skip"
)

// cluster is a coordinator, a worker, and the PostgreSQL server that seeds are run in.
type cluster struct {
	admin *trinohttp.Client
	// plainPort takes a user's word, and tlsPort wants a password or a token.
	plainPort, tlsPort string
	secrets            trinoSecrets
	lake               string
	postgres           *Server
}

// shared is the cluster of all the tests that are running, since one takes half a minute to start.
var shared struct {
	sync.Mutex
	*cluster
	users int
	owner *outliving
}

// outliving keeps its cleanups until the last user of the cluster runs them.
type outliving struct {
	testing.TB
	cleanups []func()
}

func (o *outliving) Cleanup(cleanup func()) { o.cleanups = append(o.cleanups, cleanup) }

// KeepTrino runs a package's tests, which then start Trino at most once.
func KeepTrino(m *testing.M) {
	shared.users++
	m.Run()
	if shared.owner != nil {
		leaveCluster(shared.owner.TB)
	}
}

func joinCluster(t testing.TB) *cluster {
	t.Helper()
	installed := os.Getenv("DCGEN_TEST_TRINO")
	if installed == "" {
		skip.Engine(t, "Trino", "DCGEN_TEST_TRINO names no server's folder; make interop installs one")
	}
	shared.Lock()
	defer shared.Unlock()
	shared.users++
	t.Cleanup(func() { leaveCluster(t) })
	if shared.owner == nil {
		shared.owner = &outliving{TB: t}
		shared.cluster = startCluster(shared.owner, installed)
	}
	require.NotNil(t, shared.cluster, "Trino did not start")
	return shared.cluster
}

func leaveCluster(last testing.TB) {
	shared.Lock()
	defer shared.Unlock()
	shared.users--
	if shared.users > 0 {
		return
	}
	owner := shared.owner
	shared.owner, shared.cluster = nil, nil
	owner.TB = last
	for _, cleanup := range slices.Backward(owner.cleanups) {
		cleanup()
	}
}

// nodeConfig keeps a node on loopback, and suits it to many small queries. Trino sends no telemetry unless tracing is on.
// A worker looks at every task that it remembers five times a second, so with the default age a long run slows to a crawl.
// Dynamic filters let a scan skip the rows that its join will drop, and so would hide a missing fence.
const nodeConfig = `node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
tracing.enabled=false
http-server.log.enabled=false
catalog.management=dynamic
discovery.uri=http://127.0.0.1:%s
internal-communication.shared-secret=%s
plugin.dir=%s
enable-dynamic-filtering=false
task.concurrency=1
task.info.max-age=5s
max-recursion-depth=3
query.max-history=20
query.max-stage-count=300
query.min-expire-age=30s
query.max-memory-per-node=1GB
`

const coordinatorConfig = `coordinator=true
catalog.store=memory
catalog.prune.enabled=false
node-scheduler.include-coordinator=false
web-ui.enabled=false
http-server.http.port=%s
http-server.https.enabled=true
http-server.https.port=%s
http-server.https.keystore.path=%s
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.allow-insecure-over-http=true
http-server.authentication.jwt.key-file=%s
password-authenticator.config-files=%s
`

// javaOptions suit a short run. For a long one, set DCGEN_TEST_JAVA_OPTIONS=-XX:TieredStopAtLevel=4.
var javaOptions = strings.Fields(`-Xms1g -Xmx3g -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=500m
	-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Djdk.attach.allowAttachSelf=true -Dfile.encoding=UTF-8`)

func startCluster(t testing.TB, installed string) *cluster {
	t.Helper()
	java := find(t, "Trino", "java", "default-jre-headless")
	c := &cluster{plainPort: freePort(t), tlsPort: freePort(t), postgres: Start(t, "postgres")}
	c.admin = &trinohttp.Client{HTTP: &http.Client{Transport: new(http.Transport)}, Origin: "http://127.0.0.1:" + c.plainPort, User: adminLogin}
	coordinator, worker := newHome(t, ""), newHome(t, "")
	c.lake, c.secrets = coordinator.path("lake"), writeTrinoSecrets(t, coordinator)

	// The other plugins are clients of outside services, and would double the time to start. PostgreSQL's needs geospatial.
	plugins := coordinator.path("plugin")
	require.NoError(t, os.Mkdir(plugins, 0o700))
	for _, name := range []string{"delta-lake", "geospatial", "hive", "iceberg", "memory", "password-authenticators", "postgresql", "tpcds", "tpch"} {
		require.NoError(t, os.Symlink(filepath.Join(installed, "plugin", name), filepath.Join(plugins, name)))
	}
	common := fmt.Sprintf(nodeConfig, c.plainPort, rand.Text(), plugins)
	run := func(h *home, config string) *process {
		return h.start(t, os.Kill, java, slices.Concat(javaOptions, strings.Fields(os.Getenv("DCGEN_TEST_JAVA_OPTIONS")), []string{
			"-Djava.io.tmpdir=" + h.dir, "-Dconfig=" + h.write(t, "config.properties", common+config),
			"-cp", filepath.Join(installed, "lib", "*"), "io.trino.server.TrinoServer",
		})...)
	}
	nodes := map[*home]*process{
		coordinator: run(coordinator, fmt.Sprintf(coordinatorConfig, c.plainPort, c.tlsPort, c.secrets.keystore, c.secrets.tokenKeyFile, c.secrets.authenticator)),
		worker:      run(worker, "coordinator=false\nhttp-server.http.port="+freePort(t)+"\n"),
	}
	for deadline := time.Now().Add(5 * time.Minute); !c.hasWorker(t.Context()); time.Sleep(250 * time.Millisecond) {
		for h, node := range nodes {
			if node.hasExited() || time.Now().After(deadline) {
				log, _ := os.ReadFile(h.path(logName))
				t.Fatalf("testdb: Trino did not start:\n%s", log[max(0, len(log)-4000):])
			}
		}
	}
	return c
}

func (c *cluster) hasWorker(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	rows, err := c.texts(ctx, trinohttp.Statement{SQL: "SELECT 1 FROM system.runtime.nodes WHERE NOT coordinator AND state = 'active'"})
	return err == nil && len(rows) == 1
}

func (c *cluster) texts(ctx context.Context, statement trinohttp.Statement) (rows [][]string, err error) {
	_, err = c.admin.Run(ctx, statement, func(row trinohttp.Row) (bool, error) {
		texts, err := row.Texts()
		rows = append(rows, texts)
		return true, err
	})
	return rows, err
}

func freePort(t testing.TB) string {
	t.Helper()
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, probe.Close())
	_, port, err := net.SplitHostPort(probe.Addr().String())
	require.NoError(t, err)
	return port
}
