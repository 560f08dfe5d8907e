package chaos

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/faults"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
)

// lifecycle has the steps that take the whole stack somewhere, and wait for that.
func lifecycle(with setup) []step {
	steps := []step{
		{"uninstall and install", func(s *search) {
			s.requestUninstall()
			s.installOnceGone()
		}},
		{"uninstall while a machine exists", (*search).uninstallOverAMachine},
		{"uninstall with the plugin", func(s *search) {
			s.uninstallWithThePlugin()
			s.installOnceGone()
		}},
		{"uninstall with the plugin, while the operators are dead", func(s *search) {
			s.whileTheOperatorsAreDead(s.uninstallWithThePlugin)
			s.installOnceGoneBut(hasLostOurLabels) // The plugin goes by them, and no operator has put them back.
		}},
	}
	if !with.standby { // The harness changes the build of a whole operator, not of a replica.
		steps = append(steps, step{"upgrade or downgrade", func(s *search) { s.switchBuild() }})
	}
	if !with.v1 { // The backup is taken in v1beta1, which needs an operator there.
		steps = append(steps, step{"restore from a backup", (*search).restore})
	}
	return steps
}

func (s *search) install() {
	s.must(func() error {
		return s.Client.Create(s.t.Context(), s.Decode(manifest(`{` + specs[s.spec].fields + `}`))[0])
	})
}

// giveUpTheStack notes that an uninstall ends the images, and takes CDI's kinds away. It reports whether
// the administrator must insist, because something of a user's may be among them.
func (s *search) giveUpTheStack() (mustInsist bool) {
	found, err := workloads.Find(s.t.Context(), s.Client, workloads.InGroup(cdiv1.GroupVersion.Group)...)
	s.images, s.givenUp = images{}, append(s.givenUp, cdiv1.GroupVersion.Group)
	return len(found) > 0 || err != nil || s.mayBeRetained
}

func (s *search) allowUninstall() {
	if s.giveUpTheStack() {
		s.must(func() error {
			hc := s.Unstructured(the.HyperConverged())
			return client.IgnoreNotFound(s.Client.Patch(s.t.Context(), hc, s.MergePatch(`{spec: {uninstallStrategy: RemoveWorkloads}}`)))
		})
	}
}

func (s *search) requestUninstall() {
	s.allowUninstall()
	s.must(func() error { return s.Client.Delete(s.t.Context(), the.HyperConverged()) })
}

// installOnceGone first expects the uninstall to end, and to leave nothing of ours.
func (s *search) installOnceGone() {
	s.installOnceGoneBut(func(string, string) bool { return false })
}

func hasLostOurLabels(_, text string) bool {
	return strings.Contains(text, `"rival"`) && !strings.Contains(text, ownership.OwnerLabel)
}

func (s *search) installOnceGoneBut(mayStay func(name, text string) bool) {
	s.must(func() error {
		if err := s.gone(the.HyperConverged()); err != nil {
			return err
		}
		left, err := s.observe("no version", withoutHistory)
		maps.DeleteFunc(left, mayStay)
		return cmp.Or(err, left.differenceFrom(state{}))
	})
	if s.mayBeRetained { // An uninstall may leave a kept claim, and the next sequences need some that are not kept.
		s.Discard(claimNamed(firstBuild), claimNamed(secondBuild))
		s.WaitGone(claimNamed(firstBuild), claimNamed(secondBuild))
	}
	s.mayBeRetained = s.spec == retainingSpec
	s.install()
}

func (s *search) uninstallOverAMachine() {
	s.Delete(s.deleteOverAMachine())
	s.allowUninstall()
	s.installOnceGone()
}

// deleteOverAMachine gets past the webhook, which fails open, so that the reconciler alone guards the machine that it returns.
func (s *search) deleteOverAMachine() client.Object {
	s.must(func() error { _, err := s.healthy(); return err })
	machine, kubeVirt := harness.VirtualMachine.Object(tenantNamespace, s.newName()), kubeVirtTarget.new()
	s.must(func() error { return s.Client.Create(s.t.Context(), machine) })
	hc := s.Unstructured(the.HyperConverged())
	if s.v1 {
		hc.SetAPIVersion("hco.kubevirt.io/v1")
	}
	s.box.Kill(harness.HCO)
	s.Delete(hc)
	mark := s.Mark()
	s.start(harness.HCO)
	s.must(func() error {
		err := s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(hc), hc)
		require.NoError(s.t, client.IgnoreNotFound(err))
		require.NoError(s.t, err, "the HyperConverged has left a machine behind")
		if complete := conditions.Find(conditions.Of(hc), hcov1.ConditionReconcileComplete); !strings.Contains(complete.Message, machine.GetName()) {
			return fmt.Errorf("the machine is not named: %s", complete.Message)
		}
		return nil
	})
	assert.Empty(s.t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool {
		return e.Verb == "delete" && e.Name == kubeVirt.GetName() && !strings.Contains(e.URI, "dryRun")
	}), "KubeVirt was taken from under a machine")
	return machine
}

// uninstallWithThePlugin strikes one of its writes, and runs it again as a user would.
func (s *search) uninstallWithThePlugin() {
	insist := fmt.Sprint("--remove-workloads=", s.giveUpTheStack())
	proxy, err := faults.Start(s.Config)
	require.NoError(s.t, err)
	defer proxy.Close()
	kubeconfig := filepath.Join(s.t.TempDir(), "kubeconfig")
	require.NoError(s.t, proxy.WriteKubeconfig(kubeconfig))
	proxy.OnWrite(s.soon(pick(s.random, faults.Crash, s.failure())))

	var output harness.Transcript
	for range 3 {
		proxy.Revive()
		cmd := s.PluginCommand("uninstall", "--yes", insist, "--timeout=40s", "--kubeconfig="+kubeconfig, "--namespace="+harness.OperatorNamespace)
		cmd.Stdout, cmd.Stderr = &output, &output
		require.NoError(s.t, cmd.Start())
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		s.must(func() error {
			if proxy.Crashed() {
				_ = cmd.Process.Kill() // It may just have ended.
			}
			if len(ended) == 0 {
				return fmt.Errorf("the plugin does not end:\n%s", &output)
			}
			return nil
		})
		if <-ended == nil {
			return
		}
	}
	require.FailNow(s.t, "the plugin does not uninstall", output.String())
}

func (s *search) whileTheOperatorsAreDead(do func()) {
	for op, proxy := range s.proxies {
		s.box.Kill(op)
		proxy.Revive() // Or it would be started again.
	}
	do()
	for _, op := range harness.Operators {
		s.start(op)
	}
}

// restore gives the stack's resources and the image new UIDs, and drops their status, finalizers and field managers.
func (s *search) restore() {
	s.judge() // A backup of a stack in flight may hold anything.
	s.whileTheOperatorsAreDead(func() {
		var backup []*unstructured.Unstructured
		for _, t := range []target{
			{new: func() client.Object { return the.HyperConverged() }}, kubeVirtTarget, sspTarget, cdiTarget, builtInCron, imageCron,
			updatedSource, plainSource, templateTarget, roleTarget, {new: func() client.Object { return ownImage() }},
		} {
			if obj := s.Unstructured(t.new()); s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(obj), obj) == nil {
				backup = append(backup, s.Exported(obj))
				s.Discard(obj)
				s.WaitGone(obj)
			}
		}
		s.Discard(&cdiv1.DataVolume{ObjectMeta: ownImage().ObjectMeta})
		s.random.Shuffle(len(backup), reflect.Swapper(backup))
		for _, obj := range backup {
			obj.SetFinalizers(nil)
			s.Create(obj)
		}
		if image := s.images[firstBuild]; image != nil {
			image.claim = ownImage()
			s.Bind(image.claim)
		}
	})
	s.neverWedges()
}

// upgradeFromTheRelease is a sequence of its own, in which each operator meets a fault.
func (s *search) upgradeFromTheRelease() {
	s.must(func() error { _, err := s.healthy(); return err })
	s.importImages()
	s.box.Upgrade()
	for _, op := range harness.Operators {
		s.proxies[op].OnWrite(s.soon(s.failure(), faults.Crash))
	}
	s.judge()
}
