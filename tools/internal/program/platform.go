package program

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Platform is what a program runs on, in the terms of GOOS and GOARCH.
type Platform struct {
	OS, Arch string
}

// String returns the platform as it appears in file names.
func (p Platform) String() string { return p.OS + "-" + p.Arch }

// ParsePlatforms reads a list such as "linux/amd64 linux/arm64". It drops repeats.
func ParsePlatforms(list string) ([]Platform, error) {
	var platforms []Platform
	for field := range strings.FieldsSeq(list) {
		parts := strings.Split(field, "/")
		if len(parts) != 2 || parts[0] == "" || parts[1] == "" {
			return nil, fmt.Errorf("the platform %q is not of the form linux/amd64", field)
		}
		if platform := (Platform{OS: parts[0], Arch: parts[1]}); !slices.Contains(platforms, platform) {
			platforms = append(platforms, platform)
		}
	}
	if len(platforms) == 0 {
		return nil, errors.New("no platform is given")
	}
	return platforms, nil
}
