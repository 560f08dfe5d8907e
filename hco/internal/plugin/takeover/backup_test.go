package takeover

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestARevertUndoesTheEditsOfAllRunsAndNoUsers(t *testing.T) {
	with := func(templates string) *unstructured.Unstructured {
		return parse(t, `spec: {dataImportCronTemplates: [`+templates+`]}`)
	}
	for name, tt := range map[string]struct{ found, edited, want string }{
		"the first run stopped before its edit": {found: "old", edited: "old, ours", want: "old"},
		"and then a user made one":              {found: "old, users", edited: "old, users, ours", want: "old, users"},
		"the first run made its edit":           {found: "old, ours", edited: "old, ours, more", want: "old"},
	} {
		t.Run(name, func(t *testing.T) {
			var b backup
			require.NoError(t, b.recordEdit(with("old"), with("old, ours")))
			require.NoError(t, b.recordEdit(with(tt.found), with(tt.edited)))

			hc := with(tt.edited)
			_, err := replay(hc, b.After, b.Before)
			require.NoError(t, err)
			assert.Equal(t, with(tt.want), hc)
		})
	}
}
