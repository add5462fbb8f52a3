package cli

// inForeground is always true, because a console sends its Ctrl-C to every process that it has.
func inForeground() bool { return true }
