package removal

import (
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
)

// Describe returns a line for each step.
func Describe(steps []plan.Step) (lines []string) {
	for _, step := range steps {
		lines = append(lines, step.String())
	}
	return lines
}

// Summarize is Describe with one line for all the steps that do the same to one kind. A wait is always named, since it needs someone to act.
func Summarize(steps []plan.Step) []string {
	key := func(s plan.Step) string {
		if s.What == verbWait {
			return s.String()
		}
		return s.What + kindOf(s.Object) + s.Note
	}
	return countAlike(steps, plan.Step.String, key, func(s plan.Step, count int) string { return s.What + " " + counted(s.Object, count) + s.Note })
}

// Count returns a line for each kind of the objects.
func Count(objects []client.Object) []string {
	return countAlike(objects, cluster.NameOf, kindOf, counted)
}

func kindOf(obj client.Object) string { return cluster.KindOf(obj).Kind }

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
