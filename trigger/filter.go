package trigger

import (
	"encoding/binary"
	"math/bits"
)

// filter rules out nearly every offset of a text at which none of its terms
// starts, at the same cost for any number of terms. It never rules out one at
// which a term starts after a word boundary and ends at one.
//
// It asks first for the head: the word at the offset, up to 8 bytes, or else the
// byte there. As phrases often start with a common word, it then asks for the
// first 8 or 16 bytes of the terms that have that head.
type filter struct {
	// seen has a bit for the hash of each head and of each prefix.
	seen []uint64
	// lengths has, by the hash of a head, bit n-1 set if a prefix has n bytes.
	lengths []uint16
	shift   uint8
	// headMask picks the head from 8 bytes, given a bit for each that is a word byte.
	headMask [256]uint64
}

const (
	// blockSize is the number of offsets that are judged at once. Their heads reach
	// 8 bytes further, which fills a 64-bit set.
	blockSize  = 56
	prefixSize = 16
	// bitsToLengths is the log of the size of seen, in bits, over that of lengths.
	bitsToLengths = 5
)

// block is the bytes that are read to judge blockSize offsets.
type block [64 + prefixSize]byte

func newFilter(terms int) *filter {
	size := max(bits.Len(uint(terms))+6, 16) // at least 64 bits a term
	f := &filter{
		seen:    make([]uint64, 1<<(size-6)),
		lengths: make([]uint16, 1<<(size-bitsToLengths)),
		shift:   uint8(64 - size),
	}
	for words := range f.headMask {
		f.headMask[words] = lowBytes(max(bits.TrailingZeros8(^uint8(words)), 1))
	}
	return f
}

func (f *filter) add(term string) {
	var prefix [prefixSize]byte
	n := copy(prefix[:], term)
	if n > 8 {
		n &^= 7 // fewer lengths to try
	}
	v := binary.LittleEndian.Uint64(prefix[:])
	head := f.hash(v & f.headMask[wordBits(v)])
	f.lengths[head>>bitsToLengths] |= 1 << (n - 1)
	for _, h := range [...]uint64{head, f.hashPrefix(prefix[:], n)} {
		f.seen[h/64] |= 1 << (h % 64)
	}
}

// lowBytes returns a mask of the first n bytes of 8.
func lowBytes(n int) uint64 { return 1<<(8*uint(n)) - 1 }

// wordBits returns a bit for each byte of v that is in [a-z0-9].
func wordBits(v uint64) uint8 {
	const gather = 0x0002040810204081 // moves the 8 high bits to the top byte
	ascii := v &^ highs
	return uint8((between(ascii, 'a', 'z') | between(ascii, '0', '9')) &^ v * gather >> 56)
}

func (f *filter) hash(v uint64) uint64 { return v * 0x9e3779b97f4a7c15 >> (f.shift & 63) }

func (f *filter) hashPrefix(text []byte, n int) uint64 {
	lo := binary.LittleEndian.Uint64(text) & lowBytes(n)
	hi := binary.LittleEndian.Uint64(text[8:]) & lowBytes(max(n-8, 0))
	return f.hash(lo ^ lo>>29 ^ hi*0xff51afd7ed558ccd)
}

func (f *filter) has(h uint64) uint64 { return f.seen[h/64] >> (h % 64) & 1 }

// starts returns a bit for each offset of b at which a term may start. It works on sets
// of bits, as a branch on each byte or word would be mispredicted too often.
func (f *filter) starts(b *block, afterWord bool) uint64 {
	var words uint64
	for i := 56; i >= 0; i -= 8 {
		words = words<<8 | uint64(wordBits(binary.LittleEndian.Uint64(b[i:])))
	}
	candidates := ^(words << 1) & (1<<blockSize - 1)
	if afterWord {
		candidates &^= 1
	}
	var heads, passed uint64
	for ; candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates) & 63
		head := f.hash(binary.LittleEndian.Uint64(b[i:i+8]) & f.headMask[uint8(words>>i)])
		heads |= f.has(head) << i
	}
	for ; heads != 0; heads &= heads - 1 {
		i := bits.TrailingZeros64(heads) & 63
		head := f.hash(binary.LittleEndian.Uint64(b[i:i+8]) & f.headMask[uint8(words>>i)])
		passed |= f.hasPrefix(b[i:], head) << i
	}
	return passed
}

// hasPrefix returns 1 if text may start with the prefix of a term with this head.
func (f *filter) hasPrefix(text []byte, head uint64) (found uint64) {
	for lengths := f.lengths[head>>bitsToLengths]; lengths != 0; lengths &= lengths - 1 {
		found |= f.has(f.hashPrefix(text, bits.TrailingZeros16(lengths)+1))
	}
	return found
}
