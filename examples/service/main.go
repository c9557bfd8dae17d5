// Service shows a host whose tenants keep their skills in a database: each sees its own
// alone, conversations are saved between requests, and an edit reaches those that run.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/skillcue/skillcue"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	empty, err := os.MkdirTemp("", "tenants")
	if err != nil {
		return err
	}
	defer os.Remove(empty)
	service := NewService(empty, func(tenant string, e skillcue.Event) { fmt.Fprintln(out, tenant, e.Kind, e.Name) })
	for _, body := range []string{"Refund within 30 days.", "Refund within 60 days."} {
		if _, err := service.Put(ctx, "shop", "refunds.md", "---\ntriggers: [refund]\n---\n"+body); err != nil {
			return err
		}
		_, added, err := service.Turn(ctx, "shop", "chat-1", "Can I get a refund?")
		if err != nil {
			return err
		}
		fmt.Fprintln(out, added)
	}
	return nil
}
