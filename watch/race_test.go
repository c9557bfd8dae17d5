package watch

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/skillcue/skillcue"
)

// Each conversation has two goroutines, as parallel tool calls have, and takes a
// turn beside every change of the files. Skills are edited, replaced, removed and
// made again; each must fire exactly once in each conversation.
func TestConversationsWhileFilesChange(t *testing.T) {
	const conversations, versions = 200, 8
	b := newBench(t)
	save := func(name, head string, version int) {
		b.write("draft", fmt.Sprintf("---\n%s\n---\n%s-v%d", head, name, version))
		b.write(folder+name+"/notes.txt", "")
		b.rename("draft", folder+name+"/SKILL.md")
	}
	change := func(version int) {
		b.remove(folder + "flicker")
		save(fmt.Sprint("new", version), "triggers: [docker]", version)
		save("docker", "triggers: [docker]", version)
		save("sql", "paths: ['**/*.sql']", version)
		save("release", "description: Ship it", version)
		if version%2 == 0 {
			save("flicker", "triggers: [docker]", version)
		}
	}
	change(0)
	b.watch(skillcue.Options{})

	type chat struct {
		*skillcue.Conversation
		mu    sync.Mutex
		fired map[string]int
	}
	turn := func(c *chat) {
		message, err1 := c.Message(t.Context(), "build the docker image")
		touch, err2 := c.Touch(t.Context(), "db/schema.sql")
		invoked, err3 := c.Invoke(t.Context(), skillcue.Call{Name: "release"})
		if err1 != nil || err2 != nil || err3 != nil || !strings.HasPrefix(invoked.Body, "release-v") {
			t.Errorf("errors %v, %v, %v; invoked %q", err1, err2, err3, invoked.Body)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, f := range append(message.Fired, touch.Fired...) {
			c.fired[f.Name]++
		}
	}
	chats := make([]*chat, conversations)
	for i := range chats {
		chats[i] = &chat{Conversation: b.skills.NewConversation(), fired: map[string]int{}}
	}
	var turns sync.WaitGroup
	defer turns.Wait()
	want := map[string]int{"docker": 1, "sql": 1, "flicker": 1, "new0": 1}
	for version := 1; version <= versions; version++ {
		reloaded := make(chan struct{})
		release := sync.OnceFunc(func() { close(reloaded) })
		defer release()
		for _, c := range chats {
			turns.Go(func() { turn(c); <-reloaded; turn(c) })
			turns.Go(func() { turn(c) })
		}
		change(version)
		b.until("the new version", func() bool {
			bodies := b.bodies()
			current := strings.Count(bodies, fmt.Sprint("-v", version))
			return current == 5-version%2 && strings.Contains(bodies, "flicker") == (version%2 == 0)
		})
		release()
		want[fmt.Sprint("new", version)] = 1
	}
	turns.Wait()
	for i, c := range chats {
		if !maps.Equal(c.fired, want) {
			t.Fatalf("conversation %d fired %v, want %v", i, c.fired, want)
		}
	}
}
