package provider

import "os"

// waitForCLIExit returns once the parent has ended. Windows lets a process wait for any other.
func waitForCLIExit() error {
	parent, err := os.FindProcess(os.Getppid())
	if err == nil {
		_, err = parent.Wait()
	}
	return err
}
