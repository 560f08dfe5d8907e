package smoke

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/conditions"
)

var (
	// systemStarted matches what only an operating system prints, since firmware and boot loaders use the console too.
	// A kernel frees its memory just before it runs its first program, so one that finds no root file system never matches.
	systemStarted = regexp.MustCompile(`Freeing unused kernel|Run /\S+ as init process|\b(systemd|cloud-init)\[\d+\]: |` +
		`^\[ +OK +\] |\blogin:|^[^\[]+ \(?tty(S|AMA)0\)?$`)
	// nothingToBoot matches the last words of SeaBIOS and of UEFI firmware.
	nothingToBoot = regexp.MustCompile(`No bootable (device|option)|UEFI Interactive Shell`)
	kernelPanic   = regexp.MustCompile(`Kernel panic - .*`)

	escapeSequence = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|[0-~])`)
)

// console is what a machine has printed on its serial port, or why that is not known.
type console struct {
	text string
	err  error
}

func (c console) lines() (lines []string) {
	for line := range strings.Lines(escapeSequence.ReplaceAllString(c.text, "")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// signOfLife returns what shows that an operating system runs in the machine. KubeVirt calls a machine Running whatever is on its disk.
func (s seen) signOfLife(c console, disk Disk) (string, error) {
	if conditions.IsTrue(conditions.Of(s.instance), "AgentConnected") {
		return "its guest agent has connected", nil
	}
	if c.err != nil {
		return "", fmt.Errorf("no guest agent has connected, and the serial console cannot be read: %w", c.err)
	}
	lines := c.lines()
	for _, line := range lines {
		switch {
		case nothingToBoot.MatchString(line):
			return "", plan.Refuse("the machine runs, but its firmware finds nothing to boot on the disk: %s", disk.nextStep())
		case kernelPanic.MatchString(line):
			return "", plan.Refuse("the guest has crashed with %q: %s", kernelPanic.FindString(line), disk.nextStep())
		}
	}
	if i := slices.IndexFunc(lines, systemStarted.MatchString); i >= 0 {
		return fmt.Sprintf("its serial console says %.120q", lines[i]), nil
	}
	return "", errors.New("the machine runs, but its serial console shows no operating system, and no guest agent has connected; " +
		"if that lasts, use a disk whose system has one of the two")
}

// nextStep is the advice for a disk that does not boot.
func (d Disk) nextStep() string {
	if d.isClone() {
		return fmt.Sprintf("check the source of the golden image %s, and try the rest of the stack with 'kubectl hco test --container-disk %s'",
			d.DataSource, DefaultContainerDisk)
	}
	return "give --container-disk an image with a bootable disk in /disk, which on amd64 must boot from a BIOS"
}
