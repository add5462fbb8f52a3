//go:build unix

package client

import "os"

func share(file *os.File) error { return file.Chmod(0o666) }

// reshare has nothing to repair: on Unix every version has created the file for all users.
func reshare(string) {}
