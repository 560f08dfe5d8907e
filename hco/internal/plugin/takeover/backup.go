package takeover

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

// backup is the cluster as it was, and how far the change has come. A saved object is never overwritten.
// It is kept in the cluster, so that any machine can go on or revert.
type backup struct {
	UpstreamVersion string                     `json:"upstreamVersion"`
	HyperConverged  *unstructured.Unstructured `json:"hyperConverged"`
	Components      plan.Inventory             `json:"components"`
	// Objects are those that are deleted or replaced.
	Objects plan.Inventory `json:"objects"`
	// Extras are the identities of those that stay, with any reference to the HyperConverged.
	// They are the inventory by which an uninstall deletes them.
	Extras plan.Inventory `json:"extras"`
	// Before and After are the HyperConverged around the takeover's edit, in v1beta1. They are nil if there was none.
	Before *unstructured.Unstructured `json:"before,omitempty"`
	After  *unstructured.Unstructured `json:"after,omitempty"`
	// Overwritten names upstream's objects that Keelson's manifests had replaced before the backup was made.
	Overwritten []string `json:"overwritten,omitempty"`

	// Plain means that there was no upstream. HyperConverged is then the one that the takeover has made.
	Plain bool `json:"plain,omitempty"`
	// OwnsKeelson means that a plain takeover has installed it, so that a revert removes it.
	OwnsKeelson bool `json:"ownsKeelson,omitempty"`

	// Installed means that Keelson's manifests are applied in full.
	Installed bool `json:"installed,omitempty"`
	// Reverted counts the steps of a revert that are done.
	Reverted int `json:"reverted,omitempty"`
	// Returning is the HyperConverged while a revert stores it in another version.
	Returning *unstructured.Unstructured `json:"returning,omitempty"`

	// secret is as it was read, which keeps two runs from overwriting each other. It has no UID if there is no backup yet.
	secret *corev1.Secret
}

func backupSecret(namespace string) *unstructured.Unstructured {
	return plan.Identity(kube.Secret, namespace, takenover.Name)
}

// backupIn returns an empty one if there is none.
func backupIn(s cluster.Snapshot) (backup, error) {
	identity := backupSecret(s.Namespace)
	b := backup{secret: plan.As[corev1.Secret](cmp.Or(s.Find(identity), identity))}
	if !b.exists() {
		return b, nil
	}
	err := takenover.Decode(b.secret, &b)
	if err == nil && b.HyperConverged == nil {
		err = errors.New("it holds no HyperConverged")
	}
	if err != nil {
		return backup{secret: b.secret}, plan.Refuse("the Secret %s/%s is not a backup that can be read: %v", s.Namespace, takenover.Name, err)
	}
	return b, nil
}

func (b backup) exists() bool { return b.secret.UID != "" }

// save returns the write that stores it.
func (b backup) save() plan.Write {
	secret := b.secret.DeepCopy()
	secret.Data = map[string][]byte{takenover.BackupKey: b.pack()}
	if b.exists() {
		return plan.Update(secret)
	}
	return plan.Create(secret)
}

func (b backup) pack() []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(encode(b)) // A buffer takes every write.
	_ = writer.Close()
	return packed.Bytes()
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // It all came as JSON.
	return text
}

// including returns the saved objects with those that are not among them yet.
func including(saved, more plan.Inventory) plan.Inventory {
	saved = slices.Clip(saved)
	for _, obj := range more {
		if !saved.Has(obj) {
			saved = append(saved, withoutManagedFields(obj))
		}
	}
	return saved
}

func withoutManagedFields(obj *unstructured.Unstructured) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	obj.SetManagedFields(nil)
	return obj
}

// recordEdit notes the edit that is about to be made. That of an earlier run, if it was made, becomes a part of it.
// What a user has changed since then does not, or a revert would undo that too.
func (b *backup) recordEdit(before, after *unstructured.Unstructured) (err error) {
	if b.After != nil && bytes.Equal(encode(b.After), encode(after)) {
		return nil
	}
	before = before.DeepCopy()
	if b.After != nil {
		_, err = replay(before, b.After, b.Before)
	}
	b.Before, b.After = before, after
	return err
}

// manifest returns all that was saved, as a file for people to read.
func (b backup) manifest() ([]byte, error) {
	var documents [][]byte
	for _, obj := range slices.Concat(plan.Inventory{b.HyperConverged}, b.Components, b.Objects) {
		text, err := terminal.YAML(obj.Object)
		if err != nil {
			return nil, err
		}
		documents = append(documents, text)
	}
	return bytes.Join(documents, []byte("---\n")), nil
}
