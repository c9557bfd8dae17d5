package loader_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/skillcue/skillcue/loader"
)

// A layout for an agent that reads every text file in a workspace's prompts folder.
func ExampleLoad() {
	layout := loader.Layout{Passes: []loader.Pass{{
		Levels: []loader.Level{loader.Workspaces},
		Places: []loader.Place{{Path: "prompts", Find: loader.Walk{Suffix: ".txt"}, Read: loader.Forgiving{}}},
	}}}
	set, err := loader.Load(context.Background(), layout, loader.Config{
		Workdir: os.TempDir(),
		Workspaces: []loader.Source{{FS: fstest.MapFS{
			"prompts/style.txt": {Data: []byte("Be brief.")},
			"prompts/sql.txt":   {Data: []byte("---\npaths: *.sql\ntriggers: sql\n---\nAdd a down step.")},
		}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range set.Inventory().Skills {
		fmt.Println(s.ID, s.Kind)
	}
	fmt.Println(set.Inventory().Diagnostics[0].Code)
	// Output:
	// workspace-2/sql path
	// workspace-2/style always
	// paths-take-precedence
}
