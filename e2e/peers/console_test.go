package peers

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/gorilla/websocket"
	"k8s.io/client-go/rest"
	transport "k8s.io/client-go/transport/websocket"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// loginTimeout is for one try. A guest that is still booting gets another.
const loginTimeout = 20 * time.Second

// dialogue logs in as to CirrOS, from whichever prompt the last visit has left.
var dialogue = []struct {
	prompt *regexp.Regexp
	answer string
}{
	{regexp.MustCompile(`login: $`), "cirros"},
	{regexp.MustCompile(`Password: $`), "gocubsgo"},
	{regexp.MustCompile(`\$ (\x1b\[6n)?$`), "echo boot=$(cat /proc/sys/kernel/random/boot_id)"},
}

var printedBootID = regexp.MustCompile(`boot=([0-9a-f-]{36})`)

// askBootID asks the guest itself, on its serial console. Linux draws that ID anew each time that it starts.
func askBootID(ctx context.Context, config *rest.Config, machine client.ObjectKey) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	console, err := openConsole(ctx, config, machine)
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = console.Close() })

	for answer := ""; ; {
		if err := console.WriteMessage(websocket.BinaryMessage, []byte(answer+"\n")); err != nil {
			return "", err
		}
		var screen string
		for isAsked := false; !isAsked; answer, isAsked = answerTo(screen) {
			_, text, err := console.ReadMessage()
			if err != nil {
				return "", fmt.Errorf("%w, after %q", err, screen[max(0, len(screen)-200):])
			}
			screen += string(text)
			if match := printedBootID.FindStringSubmatch(screen); match != nil {
				return match[1], nil
			}
		}
	}
}

func answerTo(screen string) (answer string, isAsked bool) {
	for _, turn := range dialogue {
		if turn.prompt.MatchString(screen) {
			return turn.answer, true
		}
	}
	return "", false
}

func openConsole(ctx context.Context, config *rest.Config, machine client.ObjectKey) (*websocket.Conn, error) {
	roundTripper, holder, err := transport.RoundTripperFor(config)
	if err != nil {
		return nil, err
	}
	url := fmt.Sprintf("%s/apis/subresources.kubevirt.io/v1/namespaces/%s/virtualmachineinstances/%s/console", config.Host, machine.Namespace, machine.Name)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	return transport.Negotiate(roundTripper, holder, request, "plain.kubevirt.io")
}
