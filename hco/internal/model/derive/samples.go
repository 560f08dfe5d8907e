package derive

import (
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
)

// sampleClusters show between them every default that follows from a cluster. So an override undoes each, also where
// no cluster is at hand, and also when a node is added later.
func sampleClusters() []settings.Input {
	return []settings.Input{
		{NoCertificateIssuer: true},
		{Neighbours: settings.Neighbours{HasMultus: true}, Cluster: topology.Cluster{Distribution: topology.K0s}},
		{
			VirtOperator: settings.VirtOperator{Version: "v1.7.0"},
			Cluster:      topology.Cluster{Nodes: 1, ControlPlaneNodes: 1, ControlPlaneHosts: 1, ControlPlaneArchitectures: []string{"amd64"}},
		},
		{
			VirtOperator: settings.VirtOperator{Version: "v1.9.0"},
			Cluster:      topology.Cluster{Nodes: 4, ControlPlaneNodes: 2, ControlPlaneHosts: 2, WorkerNodes: 2, WorkloadArchitectures: []string{"s390x"}},
		},
	}
}
