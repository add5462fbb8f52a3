package andyx

import (
	"fmt"
	"math"
)

// Storage is a topic's RocksDB settings.
type Storage struct {
	WriteBufferSizeBytes         int64
	MaxWriteBufferNumber         int64
	MaxWriteBufferSizeToMaintain int64
	MinWriteBufferNumberToMerge  int64
	MaxBackgroundCompactions     int64
	MaxBackgroundFlushes         int64
}

const maxThreads = 256

// ValidateStorage reports what a storage number would do to the node, which checks none itself.
func ValidateStorage(setting Setting, n int64) error {
	switch {
	case n < 0:
		return fmt.Errorf("%d is negative, and the node would pass it to RocksDB without a check; use 0 or more", n)
	case n > maxThreads && (setting == SettingCompactionThreads || setting == SettingFlushThreads):
		return fmt.Errorf("the node would start %d threads for this topic alone; use at most %d", n, maxThreads)
	case n > math.MaxInt32 && setting != SettingWriteBufferSize:
		return fmt.Errorf("%d does not fit the node's 32-bit field, so it would refuse the topic; use at most %d",
			n, math.MaxInt32)
	}
	return nil
}
