package andyx

import (
	"fmt"
	"iter"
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

// DefaultStorage is what the node ships with. Over REST it stores 0 for an omitted value instead.
var DefaultStorage = Storage{64000000, 4, 0, 2, 1, 1}

// The settings within SettingStorage.
const (
	SettingWriteBufferSize   Setting = "storage.write_buffer_size_bytes"
	SettingMaxWriteBuffers   Setting = "storage.max_write_buffer_number"
	SettingBufferToMaintain  Setting = "storage.max_write_buffer_size_to_maintain"
	SettingBuffersToMerge    Setting = "storage.min_write_buffer_number_to_merge"
	SettingCompactionThreads Setting = "storage.max_background_compactions"
	SettingFlushThreads      Setting = "storage.max_background_flushes"
)

const maxThreads = 256

// Numbers yields the six settings in order, each with its place in s.
func (s *Storage) Numbers() iter.Seq2[Setting, *int64] {
	return func(yield func(Setting, *int64) bool) {
		_ = yield(SettingWriteBufferSize, &s.WriteBufferSizeBytes) &&
			yield(SettingMaxWriteBuffers, &s.MaxWriteBufferNumber) &&
			yield(SettingBufferToMaintain, &s.MaxWriteBufferSizeToMaintain) &&
			yield(SettingBuffersToMerge, &s.MinWriteBufferNumberToMerge) &&
			yield(SettingCompactionThreads, &s.MaxBackgroundCompactions) &&
			yield(SettingFlushThreads, &s.MaxBackgroundFlushes)
	}
}

// ValidateStorage reports what a storage number would do to the node, which checks none itself.
func ValidateStorage(setting Setting, n int64) error {
	switch {
	case n < 0:
		return fmt.Errorf("%d is negative, and the node would store it and hand it to RocksDB unchecked; use 0 or more", n)
	case n > maxThreads && (setting == SettingCompactionThreads || setting == SettingFlushThreads):
		return fmt.Errorf("the node would really start %d threads for this one topic; use at most %d", n, maxThreads)
	case n > math.MaxInt32 && setting != SettingWriteBufferSize:
		return fmt.Errorf("%d does not fit the node's 32-bit field, so it would refuse the topic; use at most %d",
			n, math.MaxInt32)
	}
	return nil
}
