package api

// Phase says in one word how far an operator has come with its resource.
type Phase string

// The phases of the SSP and CDI resources.
const (
	PhaseDeploying Phase = "Deploying"
	PhaseDeployed  Phase = "Deployed"
	PhaseUpgrading Phase = "Upgrading"
	PhaseDeleting  Phase = "Deleting"
	PhaseError     Phase = "Error"
)

// UninstallStrategy says what an uninstall does about the workloads that remain.
// +kubebuilder:validation:Enum=RemoveWorkloads;BlockUninstallIfWorkloadsExist
type UninstallStrategy string

const (
	// RemoveWorkloads lets an uninstall go ahead, and take the workloads and their data with it.
	RemoveWorkloads UninstallStrategy = "RemoveWorkloads"

	// BlockUninstallIfWorkloadsExist holds an uninstall until the last workload is gone.
	BlockUninstallIfWorkloadsExist UninstallStrategy = "BlockUninstallIfWorkloadsExist"
)
