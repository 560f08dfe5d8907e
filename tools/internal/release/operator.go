package release

// Operator is one of Keelson's operators, by the name of its folder.
type Operator string

// The operators.
const (
	HCO Operator = "hco"
	SSP Operator = "ssp"
	CDI Operator = "cdi"
)

// Name is the name of the operator's program, image, Deployment, container and ServiceAccount.
func (o Operator) Name() string { return string(o) + "-operator" }

// Config returns the folder of the operator's kustomize base, within the repository.
func (o Operator) Config(v1 bool) string {
	if o == HCO && v1 {
		return "hco/config/v1"
	}
	return string(o) + "/config"
}

// Operators returns all of them.
func Operators() []Operator { return []Operator{HCO, SSP, CDI} }

// Variant is a set of operators that are installed and upgraded together.
type Variant struct {
	// Suffix sets the variant's file names apart.
	Suffix    string
	Operators []Operator
}

// Complete is the variant with every operator.
func Complete() Variant { return Variant{Operators: Operators()} }

// WithoutCDI is the variant for clusters that run the real CDI.
func WithoutCDI() Variant { return Variant{Suffix: "-without-cdi", Operators: []Operator{HCO, SSP}} }

// Variants returns all of them.
func Variants() []Variant { return []Variant{Complete(), WithoutCDI()} }
