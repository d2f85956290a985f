"""Times every feature, at every size, through every interface. docs/speed.md has the method and figures."""
