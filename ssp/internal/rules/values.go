package rules

import (
	"fmt"
	"math"
	"strconv"

	"keelson.dev/shared/decode"
)

const (
	maxQuantityBytes = 64
	maxShownRunes    = 200
)

// asInteger reads a number or a quantity, which is rounded away from zero. A missing value is 0.
func asInteger(value any) (int64, error) {
	if value == nil {
		return 0, nil
	}
	if text := show(value); len(text) <= maxQuantityBytes {
		quantity, err := decode.Quantity(text)
		sign := int64(quantity.Sign())
		if sign < 0 {
			quantity.Neg() // Value is wrong for large negative quantities.
		}
		if err == nil && quantity.CmpInt64(math.MaxInt64) <= 0 {
			return sign * quantity.Value(), nil
		}
	}
	return 0, fmt.Errorf("%s is not a 64-bit integer or quantity", quote(show(value)))
}

// asText reads any scalar. A missing value is empty.
func asText(value any) (string, error) {
	switch value.(type) {
	case []any, map[string]any:
		return "", fmt.Errorf("%s is not text", show(value))
	}
	return show(value), nil
}

func show(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	default:
		return fmt.Sprint(value)
	}
}

// shorten and quote make users' text fit for a message.
func shorten(text string) string {
	runes := 0
	for offset := range text {
		runes++
		if runes > maxShownRunes {
			return text[:offset] + "..."
		}
	}
	return text
}

func quote(text string) string { return strconv.Quote(shorten(text)) }

// printable is quote for text that reads better bare: it only escapes what cannot be printed.
func printable(text string) string {
	var out []byte
	for _, r := range shorten(text) {
		if strconv.IsPrint(r) {
			out = append(out, string(r)...)
		} else {
			out = fmt.Appendf(out, "%U", r)
		}
	}
	return string(out)
}
