package chooser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

// These are the defaults of OpenAI's Go SDK, but for busyTries: a replay is a burst of calls, and so meets rate limits.
const (
	tries       = 3
	busyTries   = 6
	firstPause  = 500 * time.Millisecond
	longestWait = 2 * time.Minute
)

const maxReplyBytes = 16 << 20

// post returns a reply of status 200. It tries again after a fault that may pass, for as long as ctx allows.
func (e *Endpoint) post(ctx context.Context, address string, body []byte) ([]byte, error) {
	for try := 1; ; try++ {
		reply, status, header, err := e.send(ctx, address, body)
		if err == nil || try >= mostTries(status, header) {
			return reply, err
		}
		wait := pauseAfter(try, header)
		if deadline, ok := ctx.Deadline(); wait > longestWait || ok && wait > time.Until(deadline) {
			return nil, fmt.Errorf("no time is left for another try: %w", err)
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(wait):
		}
	}
}

// send makes one try. The status is 0 if the connection failed.
func (e *Endpoint) send(ctx context.Context, address string, body []byte) ([]byte, int, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, 0, nil, errors.Unwrap(err) // the wrapper quotes the address, which may hold a secret
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if response.StatusCode == http.StatusOK {
		return reply, 0, nil, err
	}
	err = fmt.Errorf("the endpoint answered %s: %s", response.Status, respelled(reply))
	return nil, response.StatusCode, response.Header, err
}

func mostTries(status int, header http.Header) int {
	switch advice := header.Get("X-Should-Retry"); {
	case advice == "false":
		return 1
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		return busyTries
	case advice == "true", status == 0, status == http.StatusRequestTimeout, status == http.StatusConflict,
		status >= http.StatusInternalServerError:
		return tries
	}
	return 1
}

// pauseAfter returns what the endpoint asks for, or else a pause that doubles, less up to a quarter by chance.
func pauseAfter(try int, header http.Header) time.Duration {
	for _, span := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(span); err == nil && wait >= 0 {
			return wait
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	pause := firstPause << (try - 1)
	return pause - rand.N(pause/4)
}
