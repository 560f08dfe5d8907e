package takeover

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

// backup is the cluster as upstream had it, and how far the change has come. A saved object is never overwritten.
// It is kept in the cluster, so that any machine can go on or revert.
type backup struct {
	UpstreamVersion string                     `json:"upstreamVersion"`
	HyperConverged  *unstructured.Unstructured `json:"hyperConverged"`
	Components      objects                    `json:"components"`
	// Objects are those that are deleted or replaced.
	Objects objects `json:"objects"`
	// Extras are the identities of those that stay, with any reference to the HyperConverged.
	// They are the inventory by which an uninstall deletes them.
	Extras objects `json:"extras"`
	// Before and After are the HyperConverged around the takeover's edit, in v1beta1. They are nil if there was none.
	Before *unstructured.Unstructured `json:"before,omitempty"`
	After  *unstructured.Unstructured `json:"after,omitempty"`
	// Overwritten names upstream's objects that Keelson's manifests had replaced before the backup was made.
	Overwritten []string `json:"overwritten,omitempty"`

	// Installed means that Keelson's manifests are applied in full.
	Installed bool `json:"installed,omitempty"`
	// Reverted counts the steps of a revert that are done.
	Reverted int `json:"reverted,omitempty"`
	// Returning is the HyperConverged while a revert stores it in another version.
	Returning *unstructured.Unstructured `json:"returning,omitempty"`

	// secret is as it was read or last written, which keeps two runs from overwriting each other.
	secret *corev1.Secret
}

// loadBackup returns one that does not exist yet if there is none.
func (c Cluster) loadBackup(ctx context.Context) (*backup, error) {
	b := &backup{secret: &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: takenover.Name}}}
	if found, err := kube.Get(ctx, c.Client, kube.Secret, client.ObjectKeyFromObject(b.secret), b.secret); !found {
		return b, err
	}
	if err := b.decode(); err != nil {
		return nil, steps.Refuse("the Secret %s/%s is not a backup that can be read: %v", c.Namespace, takenover.Name, err)
	}
	return b, nil
}

func (b *backup) decode() error {
	if err := takenover.Decode(b.secret, b); err != nil || b.HyperConverged != nil {
		return err
	}
	return errors.New("it holds no HyperConverged")
}

func (c Cluster) backupSecret() *unstructured.Unstructured {
	return named(kube.Secret, c.Namespace, takenover.Name)
}

func (b *backup) exists() bool { return b.secret.UID != "" }

// recordEdit notes the edit that is about to be made. That of an earlier run, if it was made, becomes a part of it.
// What a user has changed since then does not, or a revert would undo that too.
func (b *backup) recordEdit(before, after *unstructured.Unstructured) (err error) {
	before = before.DeepCopy()
	if b.After != nil {
		_, err = replay(before, b.After, b.Before)
	}
	b.Before, b.After = before, after
	return err
}

// include adds the objects that it does not hold yet.
func include(held *objects, more objects) {
	for _, obj := range more {
		if held.find(obj) == nil {
			obj = obj.DeepCopy()
			obj.SetManagedFields(nil)
			*held = append(*held, obj)
		}
	}
}

func (c Cluster) save(ctx context.Context, b *backup) error {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(writer).Encode(b), writer.Close()); err != nil {
		return err
	}
	now := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: takenover.Name}}
	found, err := kube.Get(ctx, c.Client, kube.Secret, client.ObjectKeyFromObject(now), now)
	switch held := now.Data[takenover.BackupKey]; {
	case err != nil:
		return err
	case bytes.Equal(held, packed.Bytes()): // The reply to an earlier try was lost.
	case !bytes.Equal(held, b.secret.Data[takenover.BackupKey]):
		return steps.Refuse("the backup has changed meanwhile: is another takeover running?")
	case found:
		now.Data[takenover.BackupKey] = packed.Bytes()
		err = c.Client.Update(ctx, now)
	default:
		now.Data = map[string][]byte{takenover.BackupKey: packed.Bytes()}
		err = c.Client.Create(ctx, now)
	}
	if err != nil {
		return fmt.Errorf("save the backup: %w", err)
	}
	b.secret = now
	return nil
}

// manifest returns all that was saved, as a file for people to read.
func (b *backup) manifest() ([]byte, error) {
	var documents [][]byte
	for _, obj := range slices.Concat(objects{b.HyperConverged}, b.Components, b.Objects) {
		text, err := terminal.YAML(obj.Object)
		if err != nil {
			return nil, err
		}
		documents = append(documents, text)
	}
	return bytes.Join(documents, []byte("---\n")), nil
}
