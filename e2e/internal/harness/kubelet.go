package harness

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Kubelet stands in for one, as far as the logs of containers go.
type Kubelet struct {
	c    *Cluster
	Node *corev1.Node
}

// Kubelet registers a Node, for whose pods the API server asks logs. The request has the path values namespace, pod and container.
func (s Sandbox) Kubelet(logs http.HandlerFunc) Kubelet {
	c := s.c
	c.t.Helper()
	routes := http.NewServeMux()
	routes.Handle("GET /containerLogs/{namespace}/{pod}/{container}", logs)
	server := httptest.NewUnstartedServer(routes)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	c.t.Cleanup(func() {
		server.CloseClientConnections() // A log that is followed has no end.
		server.Close()
	})

	address := server.Listener.Addr().(*net.TCPAddr)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "stand-in"}}
	c.Create(node)
	c.PatchStatus(node, fmt.Sprintf(`{status: {addresses: [{type: InternalIP, address: %q}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}`, address.IP, address.Port))
	return Kubelet{c, node}
}

// Run creates a pod on the Node, and says that its one container, main, is running.
func (k Kubelet) Run(namespace, name string, labels map[string]string, env ...corev1.EnvVar) *corev1.Pod {
	k.c.t.Helper()
	k.c.WaitExists(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}})
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels},
		Spec:       corev1.PodSpec{NodeName: k.Node.Name, Containers: []corev1.Container{{Name: "main", Image: "registry.example/main", Env: env}}},
	}
	k.c.Create(pod)
	k.c.PatchStatus(pod, `{status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}]}}`)
	return pod
}

// Restart says that the pod's container has crashed, and runs again.
func (k Kubelet) Restart(pod *corev1.Pod) {
	k.c.t.Helper()
	k.c.PatchStatus(pod, fmt.Sprintf(`{status: {containerStatuses: [{name: main, restartCount: %d, state: {running: {}}, lastState: {terminated: {exitCode: 1}}}]}}`,
		pod.Status.ContainerStatuses[0].RestartCount+1))
}
