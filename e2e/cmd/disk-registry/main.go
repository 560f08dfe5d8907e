// Command disk-registry is the image registry of 'make e2e-peers'. It serves one small container disk over
// plain HTTP, as disk:latest. Given the path of an imported disk, it checks that disk's bytes instead.
package main

import (
	"bytes"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"time"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

// disk is a raw image that boots nothing. CDI refuses one that is too short.
var disk = bytes.Repeat([]byte("keelson."), 1<<17)

func main() {
	if len(os.Args) == 1 {
		log.Fatal(serve())
	}
	if err := check(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	listener, err := net.Listen("tcp", ":5000")
	if err != nil {
		return err
	}
	stopped := make(chan error)
	go func() {
		stopped <- (&http.Server{Handler: registry.New(), ReadHeaderTimeout: time.Minute}).Serve(listener)
	}()
	if err := push("127.0.0.1:5000/disk:latest"); err != nil {
		return err
	}
	return <-stopped
}

func push(name string) error {
	image, err := crane.Image(map[string][]byte{"disk/disk.img": disk})
	if err != nil {
		return err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return err
	}
	config.OS, config.Architecture = "linux", runtime.GOARCH
	if image, err = mutate.ConfigFile(image, config); err != nil {
		return err
	}
	return crane.Push(image, name)
}

// check looks only at the start, since CDI grows a disk to fill its volume.
func check(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	start := make([]byte, len(disk))
	if _, err := io.ReadFull(file, start); err != nil {
		return err
	}
	if !bytes.Equal(start, disk) {
		return errors.New("the disk differs from the one in the registry")
	}
	return nil
}
