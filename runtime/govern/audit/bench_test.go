package audit

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func appending(l *Log, n int) func(*testing.B) {
	return func(b *testing.B) {
		events := decisions(n)
		for b.Loop() {
			require.NoError(b, l.Append(b.Context(), events...))
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	b.Run("empty", appending(newLog(b, "", 0), 1))
	b.Run("signed", appending(newLog(b, "key", 0), 1))
	b.Run("batch of 10000", appending(newLog(b, "", 0), 10_000))
	b.Run("concurrent", func(b *testing.B) {
		dir, events := b.TempDir(), decisions(1)
		b.SetParallelism(16)
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				assert.NoError(b, (&Log{Dir: dir}).Append(b.Context(), events...))
			}
		})
	})
}

func BenchmarkMillionEvents(b *testing.B) {
	l, batch := newLog(b, "", 0), decisions(1000)
	for range 1000 {
		require.NoError(b, l.Append(b.Context(), batch...))
	}
	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			v, err := l.Verify(b.Context())
			require.NoError(b, err)
			require.True(b, v.Valid)
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.Sys)/(1<<20), "MiB-from-OS")
	})
	b.Run("append", appending(l, 1))
}
