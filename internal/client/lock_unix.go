//go:build unix

package client

import "os"

func share(file *os.File) error { return file.Chmod(0o666) }
