package plugin

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/smoke"
)

type testRun struct {
	*plugin
	smoke.Test
	image string
}

func testCommand(p *plugin) *cobra.Command {
	t := &testRun{plugin: p}
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Start a virtual machine, wait until its guest has booted, and remove it again",
		Long: "Start a virtual machine in a new namespace, wait for its guest, and delete that namespace, also after a failure or Ctrl-C.\n" +
			"The guest must show on its serial console that it has booted, or connect its guest agent.\n" +
			"It boots a clone of a golden image, or a small container disk if no image is ready.",
		Example: `  # Does a virtual machine run?
  kubectl hco test

  # Wait for the golden image fedora, boot a clone of it, and migrate that
  kubectl hco test --image fedora --migrate

  # Leave storage out of it
  kubectl hco test --container-disk quay.io/containerdisks/fedora:latest`,
		Args: cobra.NoArgs,
		RunE: p.withClient(t.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&t.image, "image", "", "The golden image to clone, once it is imported")
	flags.StringVar(&t.Disk.StorageClass, "storage-class", "", "The storage class of the clone, if not the default one")
	flags.StringVar(&t.Disk.ContainerDisk, "container-disk", "", "A container image with the disk to boot")
	flags.BoolVar(&t.Migrate, "migrate", false, "Also move the running machine to another node")
	flags.BoolVar(&p.dryRun, "dry-run", false, "Print the virtual machine, and change nothing")
	timeoutFlag(cmd, 15*time.Minute)
	p.outputFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("container-disk", "image")
	cmd.MarkFlagsMutuallyExclusive("container-disk", "storage-class")
	return cmd
}

func (t *testRun) run(ctx context.Context, c *cluster.Client) error {
	stack, err := smoke.Observe(ctx, c, t.namespace(ctx, c))
	if err != nil {
		return err
	}
	if err := t.chooseDisk(ctx, c, stack); err != nil {
		return err
	}
	t.Nodes, t.Deadline = stack.Nodes, t.limit.deadline
	if t.dryRun {
		return t.printObjects(t.Machine())
	}
	result := t.Run(ctx, runner(c, t.ErrOut))
	t.printResult(result, func() string { return describeTest(result) })
	if !result.Passed {
		return exit{status: exitNo}
	}
	return nil
}

func (t *testRun) chooseDisk(ctx context.Context, c *cluster.Client, stack smoke.Stack) (err error) {
	switch {
	case t.Disk.ContainerDisk != "":
		return nil
	case t.image != "" && stack.HasStub:
		return refused("the CDI stub moves no data, so its golden images boot nothing: leave --image out")
	case t.image != "":
		t.Disk.DataSource, err = t.awaitImage(ctx, c, t.image, t.ErrOut)
		return err
	}
	t.Disk.DataSource, err = stack.ReadyImage(ctx, c)
	if err == nil && t.Disk.DataSource.Name == "" {
		t.note("note: no golden image can be booted, so this tests no storage")
	}
	return err
}

func describeTest(r smoke.Result) (text string) {
	switch {
	case r.Failure != "":
		text = "Failed: " + r.Failure + "\n"
	case r.MigratedTo != "":
		text = fmt.Sprintf("Passed in %d s: the guest booted on %s, and migrated to %s\n", r.Seconds, r.Node, r.MigratedTo)
	default:
		text = fmt.Sprintf("Passed in %d s: the guest booted on %s\n", r.Seconds, r.Node)
	}
	if r.LeftOver != "" {
		text += fmt.Sprintf("Its namespace is not gone yet: see 'kubectl describe namespace %s'\n", r.LeftOver)
	}
	return text
}
