package stack

import (
	"crypto/tls"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

// waitOldestTLS waits until each server speaks that version, and refuses the one before.
func (s stack) waitOldestTLS(version uint16, addresses ...string) {
	s.t.Helper()
	shakeHands := func(address string, version uint16) error {
		config := &tls.Config{MinVersion: version, MaxVersion: version, InsecureSkipVerify: true} //nolint:gosec // Only the version is tested.
		conn, err := (&tls.Dialer{Config: config}).DialContext(s.t.Context(), "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
	s.Eventually(func(t *assert.CollectT) {
		for _, address := range addresses {
			assert.NoError(t, shakeHands(address, version), address)
			if version > tls.VersionTLS10 {
				assert.ErrorContains(t, shakeHands(address, version-1), "protocol version", address)
			}
		}
	})
}

// metricsServers returns the addresses of every replica of the operators.
func (s stack) metricsServers(box harness.Sandbox) (addresses []string) {
	s.t.Helper()
	for _, op := range harness.Operators {
		for _, replica := range box.Replicas(op) {
			address, err := url.Parse(replica.MetricsURL)
			require.NoError(s.t, err)
			addresses = append(addresses, address.Host)
		}
	}
	return addresses
}

func TestOpenShiftsSettingsAreFollowed(t *testing.T) {
	s := newStack(t)
	box := s.Sandbox("it connects to single processes")
	var webhookServers []string
	for _, op := range harness.Operators {
		box.AddReplica(op)
		registration := harness.Webhooks(op)
		s.Get(registration)
		address, err := url.Parse(*registration.Webhooks[0].ClientConfig.URL)
		require.NoError(t, err)
		webhookServers = append(webhookServers, address.Host)
	}
	waitProfile := func(name string, oldest uint16) {
		t.Helper()
		s.waitSpec(s.Unstructured(the.SSP()), name, "tlsSecurityProfile", "type")
		s.waitSpec(s.Unstructured(the.CDI()), name, "config", "tlsSecurityProfile", "type")
		s.waitSpec(networkAddons(), name, "tlsSecurityProfile", "type")
		s.waitOldestTLS(oldest, append(s.metricsServers(box), webhookServers...)...)
	}
	const spec = `{featureGates: {deployKubeSecondaryDNS: true}}`
	s.Serve(harness.NetworkAddonsConfig, harness.OpenShiftNetwork)
	s.Create(the.HyperConverged())
	s.reportDeployed(networkAddons(), "v1")
	s.edit(`{spec: ` + spec + `}`)
	waitProfile("Intermediate", tls.VersionTLS12)

	t.Log("the kinds appear later")
	s.Serve(harness.OpenShiftAPIServer, harness.OpenShiftDNS, harness.OpenShiftClusterVersion)
	apiServer, dns := harness.OpenShiftAPIServer.Object("", "cluster"), harness.OpenShiftDNS.Object("", "cluster")
	s.Create(apiServer, dns, harness.OpenShiftClusterVersion.Object("", "version"))
	s.Patch(apiServer, `{spec: {tlsSecurityProfile: {type: Modern, modern: {}}}}`)
	s.Patch(dns, `{spec: {baseDomain: lab.example}}`)
	waitProfile("Modern", tls.VersionTLS13)
	s.waitSpec(networkAddons(), "lab.example", "kubeSecondaryDNS", "domain")
	s.waitSpec(networkAddons(), "openshift-ovn-kubernetes", "kubevirtIpamController", "defaultNetworkNADNamespace")
	s.waitHealthy()
	diff := s.diff(spec)
	assert.Zero(t, diff.Status, diff)

	t.Log("the spec's own profile wins")
	s.edit(`{spec: {tlsSecurityProfile: {type: Old, old: {}}}}`)
	waitProfile("Old", tls.VersionTLS10)
	s.edit(`{spec: {tlsSecurityProfile: null}}`)
	waitProfile("Modern", tls.VersionTLS13)

	t.Log("settings that cannot be read change nothing, also for an operator that has never read them")
	s.Stop(harness.HCO)
	kinds := []harness.StandIn{harness.OpenShiftAPIServer, harness.OpenShiftDNS, harness.OpenShiftClusterVersion}
	for _, kind := range kinds {
		s.Patch(kind.CRD(), `{spec: {versions: [{name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
	}
	mark := s.Mark()
	s.Start(harness.HCO)
	s.waitUntil(is(complete, no, "apiservers.config", "dnses.config", "clusterversions.config"), is(available, yes))
	waitProfile("Modern", tls.VersionTLS13)
	assert.Empty(t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool {
		return e.Resource == "ssps" || e.Resource == "cdis" || e.Resource == "networkaddonsconfigs"
	}))

	t.Log("meanwhile the rest is still kept up")
	s.Patch(the.HyperConverged(), `{spec: {kubeSecondaryDNSNameServerIP: 192.0.2.1}}`)
	s.waitSpec(networkAddons(), map[string]any{"domain": "lab.example", "nameServerIP": "192.0.2.1"}, "kubeSecondaryDNS")
}
