package relay

import (
	"strings"

	"github.com/skillcue/skillcue/profiles"
)

// A Page is a reply being filled, its parts joined by newlines.
type Page struct {
	parts []string
	room  int
	size  func(string) int
}

// NewPage returns an empty reply with that much room, in the unit of the hook.
func NewPage(room int, hook profiles.Hook) *Page {
	return &Page{room: room + 1, size: hook.Size} // the last part has no newline
}

// String returns the text of the reply.
func (pg *Page) String() string { return strings.Join(pg.parts, "\n") }

func (pg *Page) cost(part string) int {
	if part == "" {
		return 0
	}
	return pg.size(part) + 1
}

// Fit adds pieces that share a frame: in order, each whole if there is room, and
// then pointers to the others. Where that would crowd a pointer out although all
// could be named, room for the pointers is set aside first.
func (pg *Page) Fit(pieces []Piece) (placed, omitted []Piece) {
	if len(pieces) == 0 {
		return nil, nil
	}
	around := pieces[0].frame
	framing := pg.cost(around.head) + pg.cost(around.tail)
	room, least, reserved := pg.room-framing, make([]int, len(pieces)), 0
	for i, p := range pieces {
		least[i] = min(pg.cost(p.Whole), pg.cost(p.pointer))
		reserved += least[i]
	}
	if reserved > room {
		clear(least)
		reserved = 0
	}
	var rest []Piece
	for i, p := range pieces {
		if pg.cost(p.Whole) > room-reserved+least[i] {
			rest = append(rest, p)
			continue
		}
		if len(placed) == 0 {
			pg.add(around.head)
		}
		pg.add(p.Whole)
		placed, room, reserved = append(placed, p), room-pg.cost(p.Whole), reserved-least[i]
	}
	if len(placed) > 0 {
		pg.add(around.tail)
	}
	for _, p := range rest {
		if p.pointer == "" || pg.cost(p.pointer) > pg.room {
			omitted = append(omitted, p)
			continue
		}
		pg.add(p.pointer)
		p.isPointed = true
		placed = append(placed, p)
	}
	return placed, omitted
}

func (pg *Page) add(part string) {
	if part != "" {
		pg.parts, pg.room = append(pg.parts, part), pg.room-pg.cost(part)
	}
}
