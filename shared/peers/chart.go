package peers

// The marks on each object of a peer that the chart of the whole stack installs.
const (
	// ChartLabel has the peer's Name.
	ChartLabel = "keelson.dev/peer"
	// ChartVersionAnnotation has the version of its release.
	ChartVersionAnnotation = "keelson.dev/peer-version"
)
