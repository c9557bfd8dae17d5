package hook

import (
	"strings"
)

// A page is a reply being filled, its parts joined by newlines.
type page struct {
	parts []string
	room  int
	size  func(string) int
}

func newPage(room int, size func(string) int) *page {
	return &page{room: room + 1, size: size} // the last part has no newline
}

func (pg *page) String() string { return strings.Join(pg.parts, "\n") }

func (pg *page) cost(part string) int {
	if part == "" {
		return 0
	}
	return pg.size(part) + 1
}

// fit adds pieces that share a frame: in order, each whole if there is room, and
// then pointers to the others. Where that would crowd a pointer out although all
// could be named, room for the pointers is set aside first.
func (pg *page) fit(pieces []piece) (placed, omitted []piece) {
	if len(pieces) == 0 {
		return nil, nil
	}
	around := pieces[0].frame
	framing := pg.cost(around.head) + pg.cost(around.tail)
	room, least, reserved := pg.room-framing, make([]int, len(pieces)), 0
	for i, p := range pieces {
		least[i] = min(pg.cost(p.whole), pg.cost(p.pointer))
		reserved += least[i]
	}
	if reserved > room {
		clear(least)
		reserved = 0
	}
	var rest []piece
	for i, p := range pieces {
		if pg.cost(p.whole) > room-reserved+least[i] {
			rest = append(rest, p)
			continue
		}
		if len(placed) == 0 {
			pg.add(around.head)
		}
		pg.add(p.whole)
		placed, room, reserved = append(placed, p), room-pg.cost(p.whole), reserved-least[i]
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
		placed = append(placed, p)
	}
	return placed, omitted
}

func (pg *page) add(part string) {
	if part != "" {
		pg.parts, pg.room = append(pg.parts, part), pg.room-pg.cost(part)
	}
}
