package api

// OrZero returns the value of an optional field, or the zero value if that is unset.
func OrZero[T any](field *T) T {
	if field == nil {
		var zero T
		return zero
	}
	return *field
}
