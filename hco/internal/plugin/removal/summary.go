package removal

import (
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Describe returns a line for each step.
func Describe(steps []Step) (lines []string) {
	for _, step := range steps {
		lines = append(lines, step.String())
	}
	return lines
}

// Summarize is Describe with one line for all the steps that do the same to one kind. A wait is always named, since it needs someone to act.
func Summarize(steps []Step) []string {
	return countAlike(steps, Step.String, func(s Step) string {
		if s.Verb == Wait {
			return s.String()
		}
		return s.text(kindOf(s.Object))
	}, func(s Step, count int) string { return s.text(counted(s.Object, count)) })
}

// Names returns a line for each object.
func Names(objects []client.Object) (lines []string) {
	for _, obj := range objects {
		lines = append(lines, nameOf(obj))
	}
	return lines
}

// Count is Names with one line for each kind.
func Count(objects []client.Object) []string { return countAlike(objects, nameOf, kindOf, counted) }

func counted(obj client.Object, count int) string {
	return fmt.Sprintf("%d of kind %s", count, kindOf(obj))
}

// countAlike gives the items of each key one line, in the place of the first.
func countAlike[T any](items []T, one, key func(T) string, several func(T, int) string) (lines []string) {
	counts := map[string]int{}
	for _, item := range items {
		counts[key(item)]++
	}
	for _, item := range items {
		switch count := counts[key(item)]; {
		case count == 1:
			lines = append(lines, one(item))
		case count > 1:
			lines = append(lines, several(item, count))
		}
		delete(counts, key(item))
	}
	return lines
}
