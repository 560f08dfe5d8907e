package smoke

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plan"
)

func TestWhatIsASignOfLife(t *testing.T) {
	const (
		bios   = "\x1bc\x1b[?7l\x1b[2J\x1b[0mSeaBIOS (version 1.16.3)\r\nBooting from Hard Disk...\r\n"
		kernel = bios + "[    0.000000] Linux version 6.12.0\r\n[    0.000000] Command line: console=tty1 console=ttyS0\r\n"
		silent = "shows no operating system"
	)
	clone := Disk{DataSource: client.ObjectKey{Namespace: "images", Name: "blank"}}
	for _, tt := range []struct {
		name, instance string
		console        console
		disk           Disk
		sign, why      string
		final          bool
	}{
		{name: "silence", why: silent},
		{name: "firmware", console: console{text: bios}, why: silent},
		{name: "a boot loader", console: console{text: bios + "Welcome to GRUB!\r\n  linux /vmlinuz console=ttyS0\r\ngrub rescue>\r\n"}, why: silent},
		{name: "a kernel that is still starting", console: console{text: kernel + "[    1.0] printk: console on ttyS0\r\n"}, why: silent},
		{name: "a kernel that has started", console: console{text: kernel + "[    3.6] Freeing unused kernel memory: 9K\r\n"}, sign: "Freeing unused"},
		{name: "a quiet kernel with systemd", console: console{text: "[\x1b[0;32m  OK  \x1b[0m] Started it.\r\n"}, sign: `"[  OK  ] Started it."`},
		{name: "only a getty", console: console{text: "\r\nDebian GNU/Linux 13 guest ttyS0\r\n\r\n"}, sign: "Debian"},
		{name: "only an agent", instance: `{conditions: [{type: AgentConnected, status: "True"}]}`, console: console{err: errors.New("x")}, sign: "agent"},
		{name: "a kubelet that is away", console: console{err: errors.New("no route")}, why: "cannot be read: no route"},
		{name: "no right to the log", console: console{err: plan.Refuse("forbidden")}, why: "cannot be read: forbidden", final: true},
		{name: "zeros", console: console{text: bios + "No bootable device.\r\n"}, why: "nothing to boot on the disk: give --container-disk", final: true},
		{
			name: "a clone of zeros under UEFI", disk: clone, console: console{text: "BdsDxe: No bootable option or device was found.\r\n"},
			why: "check the source of the golden image images/blank", final: true,
		},
		{name: "no init", console: console{text: kernel + "[    3.6] Freeing unused kernel memory\r\n[    3.7] Kernel panic - no init\r\n"}, why: "crashed", final: true},
		{name: "no root", console: console{text: kernel + "[    2.0] Kernel panic - not syncing: VFS\r\n"}, why: `"Kernel panic - not syncing: VFS"`, final: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			sign, err := seen{instance: withStatus(t, tt.instance)}.signOfLife(tt.console, tt.disk)
			if tt.why == "" {
				assert.NoError(t, err)
				assert.Contains(t, sign, tt.sign)
			} else {
				assert.ErrorContains(t, err, tt.why)
				assert.Empty(t, sign)
			}
			assert.Equal(t, tt.final, plan.IsRefusal(err))
		})
	}
}

func TestOnlyAMachineWithABIOSAsksForItsOutput(t *testing.T) {
	for architecture, want := range map[string]bool{"amd64": true, "arm64": false, "s390x": false, "": false} {
		spec := instanceSpec(fields{}, "1Gi", Nodes{architecture: architecture})
		_, found, _ := unstructured.NestedFieldNoCopy(spec, "domain", "firmware")
		assert.Equal(t, want, found, architecture)
	}
}
