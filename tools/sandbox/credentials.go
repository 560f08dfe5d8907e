package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"os"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// Files in the state folder.
const (
	certFile                    = "apiserver.crt"
	keyFile                     = "apiserver.key"
	tokenFile                   = "tokens.csv"
	adminKubeconfig             = "kubeconfig"
	controllerManagerKubeconfig = "kube-controller-manager.kubeconfig"
)

// writeCredentials makes all that the API server at addr and its built-in users need to trust
// each other, and sets config.
func (c *controlPlane) writeCredentials(addr string) error {
	const serverName = "localhost"

	// One key serves TLS and signs ServiceAccount tokens. Unlike RSA, it takes no time to make.
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	if err != nil {
		return err
	}
	certificate, err := cert.NewSelfSignedCACert(cert.Config{CommonName: serverName}, key)
	if err != nil {
		return err
	}
	certPEM, err := cert.EncodeCertificates(certificate)
	if err != nil {
		return err
	}

	adminToken, controllerManagerToken := rand.Text(), rand.Text()
	tokens := fmt.Appendf(nil, "%s,admin,,system:masters\n%s,system:kube-controller-manager,,system:masters\n",
		adminToken, controllerManagerToken)
	for name, content := range map[string][]byte{keyFile: keyPEM, certFile: certPEM, tokenFile: tokens} {
		if err := os.WriteFile(c.path(name), content, 0o600); err != nil {
			return err
		}
	}

	c.config = &rest.Config{
		Host:            "https://" + addr,
		BearerToken:     adminToken,
		TLSClientConfig: rest.TLSClientConfig{CAData: certPEM, ServerName: serverName},
		QPS:             -1, // no client-side rate limit
	}
	if err := c.writeKubeconfig(c.path(adminKubeconfig), adminToken); err != nil {
		return err
	}
	return c.writeKubeconfig(c.path(controllerManagerKubeconfig), controllerManagerToken)
}

func (c *controlPlane) writeKubeconfig(path, token string) error {
	const name = "keelson-sandbox"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {
			Server:                   c.config.Host,
			TLSServerName:            c.config.ServerName,
			CertificateAuthorityData: c.config.CAData,
		}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: Namespace}},
		CurrentContext: name,
	}, path)
}
