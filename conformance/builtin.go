package conformance

import (
	"bytes"
	"context"
	"sync"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/protocol"
)

// Builtin returns skillcue's own implementation, in this process.
func Builtin() Implementation { return WithProfiles() }

// WithProfiles is [Builtin] with further profiles, which cases open by their names.
func WithProfiles(profiles ...skillcue.Profile) Implementation {
	var (
		mu   sync.Mutex
		idle *protocol.Server
	)
	return Func(func(ctx context.Context, request []byte) ([]byte, error) {
		// A call that hangs or panics never hands its server back, and the next one starts afresh.
		mu.Lock()
		server := idle
		idle = nil
		mu.Unlock()
		if server == nil {
			server = &protocol.Server{Profiles: profiles}
		}
		reply := server.Handle(ctx, request)
		mu.Lock()
		defer mu.Unlock()
		if ctx.Err() == nil {
			idle = server
		}
		return bytes.TrimSuffix(reply, []byte("\n")), nil
	})
}
