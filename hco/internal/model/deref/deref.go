// Package deref reads optional fields.
package deref

// OrZero returns what the pointer points to, or the zero value if it is nil.
func OrZero[T any](pointer *T) T {
	if pointer == nil {
		var zero T
		return zero
	}
	return *pointer
}
