// Service shows a host with no disk. Its tenants keep their files in a database, and the model sees
// them in a sandbox. Each sees its own alone, conversations are saved between requests, and an edit
// reaches those that run.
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
	service := NewService(func(tenant string, e skillcue.Event) { fmt.Fprintln(out, tenant, e.Kind, e.Name, e.Tokens) })
	for _, tenant := range []struct{ name, rule string }{
		{"shop", "Prices are in cents."},
		{"bank", "Never drop a column."},
	} {
		_, err := service.Put(ctx, tenant.name, ".agents/skills/sql.md", "---\npaths: ['db/**']\n---\n"+tenant.rule)
		if err != nil {
			return err
		}
		added, err := service.Touch(ctx, tenant.name, "chat-1", "/workspace/db/schema.sql")
		if err != nil {
			return err
		}
		fmt.Fprintln(out, added)
	}
	for _, body := range []string{"Refund within 30 days.", "Refund within 60 days."} {
		_, err := service.Put(ctx, "shop", ".agents/skills/refunds.md", "---\ntriggers: [refund]\n---\n"+body)
		if err != nil {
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
