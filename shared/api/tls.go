package api

// TLSSecurityProfile chooses the TLS versions and ciphers that servers accept.
type TLSSecurityProfile struct {
	// Type picks a ready-made profile, or Custom for the settings under custom.
	// +optional
	Type TLSProfileType `json:"type,omitempty"`

	// Old is an empty marker for type Old, which admits clients as old as TLS 1.0.
	// +optional
	// +nullable
	Old *OldTLSProfile `json:"old,omitempty"`

	// Intermediate is an empty marker for type Intermediate, which needs TLS 1.2 or later.
	// +optional
	// +nullable
	Intermediate *IntermediateTLSProfile `json:"intermediate,omitempty"`

	// Modern is an empty marker for type Modern, which needs TLS 1.3.
	// +optional
	// +nullable
	Modern *ModernTLSProfile `json:"modern,omitempty"`

	// Custom holds the settings for type Custom.
	// +optional
	// +nullable
	Custom *CustomTLSProfile `json:"custom,omitempty"`
}

// TLSProfileType names a TLS profile.
// +kubebuilder:validation:Enum=Old;Intermediate;Modern;Custom
type TLSProfileType string

// The TLS profiles.
const (
	TLSProfileOld          TLSProfileType = "Old"
	TLSProfileIntermediate TLSProfileType = "Intermediate"
	TLSProfileModern       TLSProfileType = "Modern"
	TLSProfileCustom       TLSProfileType = "Custom"
)

// OldTLSProfile marks the Old profile.
type OldTLSProfile struct{}

// IntermediateTLSProfile marks the Intermediate profile.
type IntermediateTLSProfile struct{}

// ModernTLSProfile marks the Modern profile.
type ModernTLSProfile struct{}

// CustomTLSProfile is a hand-picked TLS version and set of ciphers.
type CustomTLSProfile struct {
	// Ciphers are the allowed cipher suites, by their OpenSSL names. Those of TLS 1.3 cannot be chosen.
	// +optional
	// +listType=atomic
	Ciphers []string `json:"ciphers,omitzero"`

	// MinTLSVersion is the oldest protocol version that a client may use.
	// +optional
	MinTLSVersion TLSVersion `json:"minTLSVersion,omitempty"`
}

// TLSVersion names a version of the TLS protocol.
// +kubebuilder:validation:Enum=VersionTLS10;VersionTLS11;VersionTLS12;VersionTLS13
type TLSVersion string

// The TLS versions.
const (
	VersionTLS10 TLSVersion = "VersionTLS10"
	VersionTLS11 TLSVersion = "VersionTLS11"
	VersionTLS12 TLSVersion = "VersionTLS12"
	VersionTLS13 TLSVersion = "VersionTLS13"
)
