package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	registry = "/registry/"
	// ownLease is renewed by the API server for as long as it runs.
	ownLease = registry + "leases/kube-system/apiserver-"
)

// snapshot is all that an API server has stored, by etcd's keys.
type snapshot map[string][]byte

// store is the URL of an etcd. It is asked through its JSON gateway, which needs no library.
type store string

type keyValue struct {
	Key      []byte `json:"key"`
	Value    []byte `json:"value,omitempty"`
	RangeEnd []byte `json:"range_end,omitempty"`
}

func (s store) snapshot(ctx context.Context) (snapshot, error) {
	var found struct{ Kvs []keyValue }
	if err := s.call(ctx, "range", keyValue{Key: []byte(registry), RangeEnd: []byte(registry + "\xff")}, &found); err != nil {
		return nil, err
	}
	all := snapshot{}
	for _, kv := range found.Kvs {
		if key := string(kv.Key); !strings.HasPrefix(key, ownLease) {
			all[key] = kv.Value
		}
	}
	return all, nil
}

// restore writes what differs from the wanted snapshot, and returns those keys. No finalizer or webhook can hold
// that up, and the API server learns of it as it would of another API server's writes.
func (s store) restore(ctx context.Context, wanted snapshot) (differed []string, err error) {
	stored, err := s.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	differed = stored.differences(wanted)
	for _, key := range differed {
		method := "put"
		if wanted[key] == nil {
			method = "deleterange"
		}
		if err := s.call(ctx, method, keyValue{Key: []byte(key), Value: wanted[key]}, &struct{}{}); err != nil {
			return nil, err
		}
	}
	return differed, nil
}

// differences returns the keys that only one of the two has, or whose values differ, in order.
func (s snapshot) differences(other snapshot) []string {
	both := maps.Clone(s)
	maps.Copy(both, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(key string) bool { return bytes.Equal(s[key], other[key]) })
}

func (s store) call(ctx context.Context, method string, request keyValue, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, string(s)+"/v3/kv/"+method, bytes.NewReader(body))
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err != nil {
		return err
	}
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd: %s %s: %s: %s", method, request.Key, resp.Status, answer)
	}
	return json.Unmarshal(answer, response)
}
