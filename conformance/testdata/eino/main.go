// This program wraps eino's own skill loader. It builds in the workspace, where adapters/eino requires eino.
package main

import (
	"context"
	"encoding/json"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/adk/filesystem"
	"github.com/cloudwego/eino/adk/middlewares/skill"
	"github.com/cloudwego/eino/components/tool"
)

type (
	object  = map[string]any
	request struct{ Op, Workdir, Name, By string }
	loader  struct {
		skills skill.Backend
		tool   tool.InvokableTool
	}
)

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var l loader
	for in.More() {
		var r request
		if err := in.Decode(&r); err != nil {
			log.Fatal(err)
		}
		reply, err := l.answer(context.Background(), r)
		if err != nil {
			reply = object{"ok": false, "error": object{"message": err.Error()}}
		}
		if err := out.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}

func (l *loader) answer(ctx context.Context, r request) (object, error) {
	switch {
	case r.Op == "open": // eino takes one folder, so the home folder is not read
		return object{"ok": true}, l.open(ctx, filepath.Join(r.Workdir, ".agents", "skills"))
	case r.Op == "list":
		found, err := l.skills.List(ctx)
		skills := []object{}
		for _, each := range found {
			s, err := l.skills.Get(ctx, each.Name)
			if err != nil {
				return nil, err
			}
			skills = append(skills, object{"name": s.Name, "description": s.Description, "body": s.Content})
		}
		return object{"ok": true, "skills": skills}, err
	case r.Op == "system": // the catalog is in the tool's description
		info, err := l.tool.Info(ctx)
		if err != nil {
			return nil, err
		}
		return object{"ok": true, "text": info.Desc}, nil
	case r.Op == "invoke" && r.By == "model":
		arguments, _ := json.Marshal(object{"skill": r.Name})
		text, err := l.tool.InvokableRun(ctx, string(arguments))
		return object{"ok": true, "text": text}, err
	}
	return object{"ok": false, "error": object{"code": "unknown-op"}}, nil
}

// open copies dir into the only file system that the module eino has, which is in memory.
func (l *loader) open(ctx context.Context, dir string) error {
	files := filesystem.NewInMemoryBackend()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // dir need not exist
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return files.Write(ctx, &filesystem.WriteRequest{FilePath: path, Content: string(data)})
	})
	if err != nil {
		return err
	}
	config := &skill.BackendFromFilesystemConfig{Backend: files, BaseDir: dir}
	l.skills, err = skill.NewBackendFromFilesystem(ctx, config)
	if err != nil {
		return err
	}
	middleware, err := skill.NewMiddleware(ctx, &skill.Config{Backend: l.skills})
	if err != nil {
		return err
	}
	_, agent, err := middleware.BeforeAgent(ctx, &adk.ChatModelAgentContext{})
	if err == nil {
		l.tool = agent.Tools[0].(tool.InvokableTool)
	}
	return err
}
