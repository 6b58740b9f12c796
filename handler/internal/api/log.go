package api

import (
	"context"
	"io"
	"log/slog"
	"net/http"
)

// NewLogger returns a JSON logger that marks each line of a request with the Functions host's invocation id.
func NewLogger(out io.Writer) *slog.Logger {
	return slog.New(invocationHandler{slog.NewJSONHandler(out, nil)})
}

type invocationKey struct{}

func withInvocationID(r *http.Request) *http.Request {
	if id := r.Header.Get("X-Azure-Functions-Invocationid"); id != "" {
		return r.WithContext(context.WithValue(r.Context(), invocationKey{}, id))
	}
	return r
}

type invocationHandler struct{ slog.Handler }

func (h invocationHandler) Handle(ctx context.Context, record slog.Record) error {
	if id, ok := ctx.Value(invocationKey{}).(string); ok {
		record.AddAttrs(slog.String("invocationId", id))
	}
	return h.Handler.Handle(ctx, record)
}
