package transcript

import (
	"errors"
	"fmt"
	"io"
)

// A batch is closed at either size.
const (
	batchBytes   = 256 << 10
	batchRecords = 2048
)

// batch is a run of records from one file, and then the items decoded from them.
type batch struct {
	file    *file // nil if the batch has only items
	data    []byte
	records []record
	items   []item
	offset  int64 // stored bytes read so far, over all inputs
}

// record is a line, a CSV row or a JSON value, not yet parsed.
type record struct {
	start, end int // in the batch's data
	line       int
	array      int    // which top-level array holds it, from 1; 0 if none
	fault      string // why it cannot be read, if that is already known
}

// file is what the records of one file share. It does not change once sent.
type file struct {
	name   string
	format *format
	table  *table // for CSV
}

// framer cuts a stream into records.
type framer interface {
	// next adds at most one record to b. It returns io.EOF, perhaps along with the
	// last record, at the end.
	next(b *batch) error
	// lineNumber is the line that reading has reached.
	lineNumber() int
}

// fill adds records until b is full, and reports whether more may follow. It goes
// on to atLeast records, within reason. A read error becomes the last record.
func (b *batch) fill(f framer, atLeast int) bool {
	for len(b.records) < batchRecords &&
		(len(b.data) < batchBytes || len(b.records) < atLeast && len(b.data) < flightBytes) {
		err := f.next(b)
		if err == nil {
			continue
		}
		if !errors.Is(err, io.EOF) {
			b.records = append(b.records, record{
				line: f.lineNumber(), fault: "the file cannot be read from here on: " + reason(err),
			})
		}
		return false
	}
	return true
}

func (b *batch) bytes(r record) []byte { return b.data[r.start:r.end] }

// pending is a record that is being read. Past the limit it keeps nothing.
type pending struct {
	record
	batch       *batch
	size, limit int
}

func (b *batch) begin(line, limit int) pending {
	return pending{record: record{start: len(b.data), line: line}, batch: b, limit: limit}
}

func (p *pending) write(data []byte) {
	b := p.batch
	p.size += len(data)
	if p.size > p.limit {
		p.drop()
		return
	}
	if need := len(b.data) + len(data); need > cap(b.data) {
		// Doubling leaves far less garbage behind a huge line than append's steps.
		b.data = append(make([]byte, 0, max(need, min(2*need, p.start+p.limit))), b.data...)
	}
	b.data = append(b.data, data...)
}

func (p *pending) bytes() []byte { return p.batch.data[p.start:] }

func (p *pending) drop() { p.batch.data = p.batch.data[:p.start] }

func (p *pending) commit() {
	if p.size > p.limit {
		p.fault = fmt.Sprintf("%d bytes is over the limit of %d: %s", p.size, p.limit, raiseLimit)
	}
	p.end = len(p.batch.data)
	p.batch.records = append(p.batch.records, p.record)
}
