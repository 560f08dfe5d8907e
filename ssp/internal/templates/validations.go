package templates

import (
	"encoding/json"
	"fmt"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

const (
	domainPath  = "jsonpath::.spec.domain"
	diskBusPath = domainPath + ".devices.disks[*].disk.bus"
	cdBusPath   = domainPath + ".devices.disks[*].cdrom.bus"
)

// rule is one check for the template validator.
type rule struct {
	Name        string   `json:"name"`
	Rule        string   `json:"rule"`
	Path        string   `json:"path"`
	Valid       string   `json:"valid,omitempty"`
	Message     string   `json:"message"`
	Min         int64    `json:"min,omitempty"`
	Values      []string `json:"values,omitempty"`
	JustWarning bool     `json:"justWarning,omitempty"`
}

var windowsRules = []rule{
	{
		Name: "windows-virtio-bus", Rule: "enum", Path: diskBusPath, Valid: diskBusPath, Values: []string{virtio}, JustWarning: true,
		Message: "Disks are faster on the virtio bus: install its drivers in the guest, then switch",
	},
	{
		Name: "windows-disk-bus", Rule: "enum", Path: diskBusPath, Valid: diskBusPath, Values: []string{virtio, sata, "scsi"},
		Message: "Windows needs its disks on the virtio, sata or scsi bus",
	},
	{
		Name: "windows-cd-bus", Rule: "enum", Path: cdBusPath, Valid: cdBusPath, Values: []string{sata},
		Message: "Windows needs its CD-ROM drives on the sata bus",
	},
}

// rules returns what the system demands of a VM, as the text of an annotation.
func (s system) rules() string {
	rules := []rule{{
		Name: "minimal-required-memory", Rule: "integer", Path: domainPath + ".memory.guest", Min: int64(s.minMemoryMiB) << 20,
		Message: fmt.Sprintf("%s needs at least %d MiB of memory", s.title, s.minMemoryMiB),
	}}
	if s.minCores > 0 {
		rules = append(rules, rule{
			Name: "minimal-required-cores", Rule: "integer", Path: domainPath + ".cpu.cores", Min: int64(s.minCores),
			Message: fmt.Sprintf("%s needs at least %d cores", s.title, s.minCores),
		})
	}
	if s.windows {
		rules = append(rules, windowsRules...)
	}
	text, err := json.MarshalIndent(rules, "", "  ")
	utilruntime.Must(err) // Plain structs always encode.
	return string(text)
}
