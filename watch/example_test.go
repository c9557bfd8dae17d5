package watch_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/watch"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	skills, err := skillcue.Open(ctx, skillcue.Options{Workdir: dir, Home: dir})
	if err != nil {
		log.Fatal(err)
	}

	reloaded := make(chan struct{}, 1)
	watcher, err := watch.Start(ctx, skills, watch.Options{
		OnError: func(err error) { log.Print(err) },
		OnReload: func(watch.Event) {
			select {
			case reloaded <- struct{}{}:
			default:
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer watcher.Close()

	if err := os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte("Use metric units."), 0o644); err != nil {
		log.Fatal(err)
	}
	for len(skills.Loaded().Skills) == 0 {
		<-reloaded
	}
	fmt.Println(skills.Loaded().Skills[0].Name)
	// Output: agents
}
