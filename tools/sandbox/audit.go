package sandbox

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
)

const sentinelPrefix = "/livez/ping?sentinel="

// Mark is a position in the audit log. The zero Mark is its beginning.
type Mark int

// AuditLog reads the API server's audit log. It is the only true count of writes, because one
// that changes nothing leaves no trace on the object.
type AuditLog struct {
	path    string
	request func(ctx context.Context, uri string) error

	mu        sync.Mutex
	offset    int64 // of the first unread line
	entries   []Entry
	sentinels map[string]bool   // URIs seen in the log
	replicas  map[string]string // names by credential ID
	excused   bool
}

func newAuditLog(path string, request func(ctx context.Context, uri string) error) *AuditLog {
	return &AuditLog{path: path, request: request, sentinels: map[string]bool{}, replicas: map[string]string{}}
}

// OpenAuditLog reads the log of an API server that is not a sandbox's. Its policy must log /livez/ping.
func OpenAuditLog(path string, config *rest.Config) (*AuditLog, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	return newAuditLog(path, func(ctx context.Context, uri string) error { return answersOK(client, config.Host+uri)(ctx) }), nil
}

// Forget makes the log begin now. Earlier marks lose their meaning.
func (l *AuditLog) Forget(ctx context.Context) error {
	if err := l.flush(ctx); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = nil
	return nil
}

// Mark returns the position after every request that has been answered.
func (l *AuditLog) Mark(ctx context.Context) (Mark, error) {
	if err := l.flush(ctx); err != nil {
		return 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return Mark(len(l.entries)), nil
}

// Since returns the requests that were answered between the mark and now.
func (l *AuditLog) Since(ctx context.Context, mark Mark) ([]Entry, error) {
	if err := l.flush(ctx); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries[mark:]), nil
}

// All returns what the log holds. Unlike Since, it needs no API server, so it works after Stop.
func (l *AuditLog) All() ([]Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.catchUp()
	return slices.Clone(l.entries), err
}

// flush sends a request of its own and reads until it appears, since the log trails the answers.
func (l *AuditLog) flush(ctx context.Context) error {
	sentinel := sentinelPrefix + rand.Text()
	err := l.request(ctx, sentinel)
	if err == nil {
		err = wait.PollUntilContextCancel(ctx, pollInterval/10, true, func(context.Context) (bool, error) {
			l.mu.Lock()
			defer l.mu.Unlock()
			err := l.catchUp()
			return l.sentinels[sentinel], err
		})
	}
	if err != nil {
		return fmt.Errorf("flush the audit log: %w", err)
	}
	return nil
}

// catchUp reads the lines that are new. The caller holds mu.
func (l *AuditLog) catchUp() error {
	file, err := os.Open(l.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(l.offset, io.SeekStart); err != nil {
		return err
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil // half a line waits for the next call
		}
		if err != nil {
			return err
		}
		var event auditEvent
		if err := json.Unmarshal(line, &event); err != nil {
			return fmt.Errorf("%s at byte %d: %w", l.path, l.offset, err)
		}
		l.offset += int64(len(line))
		l.add(&event)
	}
}

func (l *AuditLog) add(event *auditEvent) {
	switch {
	case strings.HasPrefix(event.RequestURI, sentinelPrefix):
		l.sentinels[event.RequestURI] = true
	case !event.endsWatch():
		entry := event.entry(l.replicas)
		entry.Denied = entry.Denied && !l.excused
		l.entries = append(l.entries, entry)
	}
}

// moveTo reads on in a copy of the log.
func (l *AuditLog) moveTo(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.path = path
}

func (l *AuditLog) nameReplica(credentialID, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.replicas[credentialID] = name
}

// excuseDenials marks nothing as Denied that is logged while start runs:
// an API server refuses everyone until it has loaded the roles.
func (l *AuditLog) excuseDenials(start func() error) error {
	if err := l.setExcused(true); err != nil {
		return err
	}
	err := start()
	return errors.Join(err, l.setExcused(false))
}

func (l *AuditLog) setExcused(excused bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.catchUp()
	l.excused = excused
	return err
}
