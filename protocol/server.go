// Package protocol is the line protocol: one JSON request a line, one reply a line.
package protocol

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// version rises with each release that adds an op or a field.
const version = 1

// The protocol's own error codes, beside those of package inject.
const (
	codeUnknownOp      inject.ErrorCode = "unknown-op"
	codeNoConversation inject.ErrorCode = "no-conversation"
	codeOpenFailed     inject.ErrorCode = "open-failed"
	codeInternal       inject.ErrorCode = "internal"
)

// A Server answers requests, one at a time. The zero value is ready.
type Server struct {
	// Limits are the defaults of each open. MessageBytes also bounds a line.
	Limits skill.Limits
	// Profiles are offered beside the built-in ones, and win over those of their name.
	Profiles []skillcue.Profile
	sessions map[string]*session
	newest   map[loadKey]*load     // the load that an open with that key may share
	reported []skillcue.Diagnostic // by a chat, during the request at hand
}

// Serve answers each line of in until it ends. A bad request gets an error reply,
// and the next is served.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	limit := s.Limits.WithDefaults().MessageBytes
	reader := bufio.NewReaderSize(text.NewReader(in), 64<<10)
	var line []byte
	skipping := false
	for ctx.Err() == nil {
		part, readErr := reader.ReadSlice('\n')
		whole := !errors.Is(readErr, bufio.ErrBufferFull)
		if !skipping {
			line = append(line, part...)
		}
		var reply []byte
		switch {
		case len(bytes.TrimRight(line, "\r\n")) > limit || len(line) > limit+len("\r\n"):
			// The reply does not wait for the end of the line, which may never come.
			err := fmt.Errorf("the line is over the limit of %d bytes; %s", limit, skill.Raise("message-bytes"))
			reply = encode(Failure(err, inject.OverLimit))
			line, skipping = nil, true
		case whole && len(bytes.TrimSpace(line)) > 0:
			reply = s.Handle(ctx, line)
		}
		if whole {
			line, skipping = nil, false
		}
		if reply != nil {
			if _, err := out.Write(reply); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
		if whole && readErr != nil {
			return readErr
		}
	}
	return ctx.Err()
}

// Handle returns the reply to one request, with its newline.
func (s *Server) Handle(ctx context.Context, line []byte) []byte {
	req := request{line: line}
	reply := s.decodeAndAnswer(ctx, &req)
	reply.head().ID = req.ID
	return encode(reply)
}

func (s *Server) decodeAndAnswer(ctx context.Context, req *request) Reply {
	err := json.Unmarshal(req.line, req)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return Failure(fmt.Errorf("the field %q cannot be a JSON %s", wrong.Field, wrong.Value), inject.BadRequest)
	}
	if err != nil {
		return Failure(fmt.Errorf("the line is not a JSON object: %w", err), inject.BadRequest)
	}
	reply, err := s.answer(ctx, req)
	if err != nil {
		return Failure(err, codeInternal)
	}
	return reply
}

// encode returns a reply as one line.
func encode(reply Reply) []byte {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(reply); err != nil {
		return encode(Failure(err, codeInternal))
	}
	return buf.Bytes()
}
