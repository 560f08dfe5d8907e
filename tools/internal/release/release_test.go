package release

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValidate(t *testing.T) {
	for rel, valid := range map[Release]bool{
		{Version: "1.2.3", Registry: "localhost/keelson"}:      true,
		{Version: "1.2.3-rc.1", Registry: "example.com:5000"}:  true,
		{Version: "1.2.3+build", Registry: "example.com"}:      false,
		{Version: "", Registry: "example.com"}:                 false,
		{Version: "1.2.3", Registry: ""}:                       false,
		{Version: "1.2.3", Registry: "keelson"}:                false,
		{Version: "1.2.3", Registry: "https://example.com/ns"}: false,
	} {
		assert.Equal(t, valid, rel.Validate() == nil, "%+v", rel)
	}
}
