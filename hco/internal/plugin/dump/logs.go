package dump

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/logs"
)

const (
	// podsOfAProgram keeps virt-handler, which has a pod on every node, from crowding out the rest.
	podsOfAProgram = 5
	logLines       = 10_000
)

func (d *dumper) logs(ctx context.Context) (files []file) {
	all, gaps := d.where.Pods(ctx, d.Client)
	d.leaveOut(ctx, "logs", gaps...)
	pods, skipped := choosePods(all)
	for _, program := range slices.Sorted(maps.Keys(skipped)) {
		d.leaveOut(ctx, "logs", fmt.Errorf("%d more pods of %s: see them with 'kubectl hco logs'", skipped[program], program))
	}
	for _, pod := range pods {
		for _, container := range logs.Containers(pod) {
			name := path.Join("logs", container.Namespace, container.Pod, container.Name)
			if container.HasLog {
				files = append(files, d.log(name+".log", container, false))
			} else {
				d.leaveOut(ctx, name+".log", errors.New("the container has not started"))
			}
			if container.HasPrevious {
				files = append(files, d.log(name+".previous.log", container, true))
			}
		}
	}
	return files
}

// choosePods takes a few pods of each program, those in trouble first. It counts the others by program.
func choosePods(pods []corev1.Pod) (chosen []corev1.Pod, skipped map[string]int) {
	troubled := slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return !cluster.IsTroubled(pod) })
	taken, skipped := map[string]int{}, map[string]int{}
	for _, pod := range slices.Concat(troubled, slices.DeleteFunc(slices.Clone(pods), cluster.IsTroubled)) {
		if program := cluster.ProgramOf(pod); taken[program] < podsOfAProgram {
			taken[program]++
			chosen = append(chosen, pod)
		} else {
			skipped[program]++
		}
	}
	return chosen, skipped
}

func (d *dumper) log(name string, container logs.Container, previous bool) file {
	return file{name, func(ctx context.Context) (draft, error) {
		kept, read := tail{maxBytes: d.maxFileBytes()}, 0
		err := container.Read(ctx, d.Logs, corev1.PodLogOptions{Previous: previous, Timestamps: true, TailLines: new(int64(logLines))}, func(line string) {
			kept.add(line)
			read++
		})
		content, cut := kept.content()
		if cut == nil && read >= logLines {
			cut = fmt.Errorf("only its last %d lines are kept", logLines)
		}
		return content, errors.Join(err, cut)
	}}
}
