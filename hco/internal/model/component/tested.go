package component

// UntestedVersion warns of a peer's version that is outside the tested ones. It is for a version that is known
// before the component's resource reports one.
func (c Component) UntestedVersion(version string) []string {
	return c.versionWarnings(Report{Version: version})
}
