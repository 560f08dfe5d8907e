package timing

import (
	"fmt"
	"reflect"
	"strings"
	"time"
)

// Set changes the timings that a text such as "MaxRetry=1s,Recheck=2s" names. With String, it makes a [flag.Value].
func (t *Timings) Set(text string) error {
	for _, pair := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(pair, "=")
		field := reflect.ValueOf(t).Elem().FieldByName(name)
		if !field.IsValid() {
			return fmt.Errorf("no timing is called %q", name)
		}
		d, err := time.ParseDuration(value)
		if err != nil || d <= 0 {
			return fmt.Errorf("%s must be a positive duration such as 2s, but is %q", name, value)
		}
		field.SetInt(int64(d))
	}
	return nil
}

// String returns the text that Set needs to make these timings out of the default ones.
func (t *Timings) String() string {
	var pairs []string
	defaults := reflect.ValueOf(Default())
	for field, value := range reflect.ValueOf(*t).Fields() {
		if !value.Equal(defaults.FieldByIndex(field.Index)) {
			pairs = append(pairs, fmt.Sprintf("%s=%s", field.Name, time.Duration(value.Int())))
		}
	}
	return strings.Join(pairs, ",")
}
