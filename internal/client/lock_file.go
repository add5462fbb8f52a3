package client

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// createShared makes the file appear already open to all, whatever the umask, so that a run killed
// at any point cannot lock another user out.
func createShared(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := errors.Join(share(draft), draft.Close(), os.Chtimes(draft.Name(), time.Now(), neverWritten)); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// RemoveLock keeps the lock files of throwaway ports from piling up. It is only for a sandbox that is about to stop.
func RemoveLock(endpoint string) {
	if address, err := url.Parse(endpoint); err == nil {
		files, _ := filepath.Glob(LockPath(address) + "*") // none if nothing was written
		for _, file := range files {
			_ = os.Remove(file)
		}
	}
}

// openTruncated opens a shared file for writing, and follows no link out of its directory.
func openTruncated(path string) (*os.File, error) {
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	return dir.OpenFile(filepath.Base(path), os.O_WRONLY|os.O_TRUNC, 0)
}

// pidFile names the holder of the lock. It is a file of its own, because Windows lets nobody read a locked file.
// It only serves messages, so a failure to keep it fails no write.
type pidFile string

func (p pidFile) write() {
	_ = createShared(string(p))
	if file, err := openTruncated(string(p)); err == nil {
		fmt.Fprint(file, os.Getpid())
		_ = file.Close()
	}
}

func (p pidFile) remove() { _ = os.Remove(string(p)) }

func (p pidFile) describe() string {
	text, _ := os.ReadFile(string(p))
	if pid, err := strconv.Atoi(string(text)); err == nil {
		return fmt.Sprintf("process %d", pid)
	}
	return "another process"
}
