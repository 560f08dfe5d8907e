package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// table gathers the figures of one test, and prints them as Markdown when that ends.
type table struct {
	t             *testing.T
	rows, columns []string
	samples       map[[2]string][]float64
}

func newTable(t *testing.T) *table {
	t.Helper()
	if !*measure {
		t.Skip("only in 'make bench'")
	}
	tb := &table{t: t, samples: map[[2]string][]float64{}}
	t.Cleanup(tb.print)
	return tb
}

func (tb *table) add(row, column string, value float64) {
	if !slices.Contains(tb.rows, row) {
		tb.rows = append(tb.rows, row)
	}
	if !slices.Contains(tb.columns, column) {
		tb.columns = append(tb.columns, column)
	}
	cell := [2]string{row, column}
	tb.samples[cell] = append(tb.samples[cell], value)
}

func (tb *table) print() {
	fmt.Printf("| %s | %s |\n", tb.t.Name(), strings.Join(tb.columns, " | "))
	for _, row := range tb.rows {
		cells := []string{row}
		for _, column := range tb.columns {
			cells = append(cells, summarize(tb.samples[[2]string{row, column}]))
		}
		fmt.Printf("| %s |\n", strings.Join(cells, " | "))
	}
}

// summarize gives the median, and the range if there is one.
func summarize(samples []float64) string {
	if slices.Sort(samples); len(samples) == 0 {
		return ""
	}
	least, median, most := samples[0], samples[len(samples)/2], samples[len(samples)-1]
	if least == most {
		return fmt.Sprintf("%.4g", median)
	}
	return fmt.Sprintf("%.4g (%.4g to %.4g)", median, least, most)
}
