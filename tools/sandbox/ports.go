package sandbox

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

const (
	loopback = "127.0.0.1"

	// Below the ephemeral range, so that no outgoing connection takes a port before its server does.
	firstPort = 20000
	portCount = 10000
)

// portSet hands out free TCP ports.
//
// A port lies unbound until its server starts, and again during a restart. To keep other sandboxes
// off it, the set holds the UDP port of the same number: a lock that works across processes and
// users, and that the kernel releases if we die.
type portSet struct {
	mu    sync.Mutex
	locks []net.PacketConn
}

// ReserveAddress returns a loopback address for a server of the caller's, which no other sandbox will take.
func (s *Sandbox) ReserveAddress() (string, error) { return s.group.ports.reserve() }

// reserve returns a free loopback address as host:port.
func (s *portSet) reserve() (string, error) {
	var err error
	for range 100 {
		addr := net.JoinHostPort(loopback, strconv.Itoa(firstPort+rand.IntN(portCount)))
		if err = s.claim(addr); err == nil {
			return addr, nil
		}
	}
	return "", fmt.Errorf("find a free port: %w", err)
}

func (s *portSet) claim(addr string) error {
	lock, err := net.ListenPacket("udp", addr)
	if err != nil {
		return err
	}
	trial, err := net.Listen("tcp", addr)
	if err != nil {
		_ = lock.Close()
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.locks = append(s.locks, lock)
	return trial.Close()
}

func (s *portSet) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, lock := range s.locks {
		_ = lock.Close()
	}
	s.locks = nil
}
