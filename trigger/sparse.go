package trigger

// sparseMap maps small integers to values. Emptying it costs nothing for the keys
// that were not used, which keeps the cost of a call apart from the number of rules.
type sparseMap[V any] struct {
	slots  []int32 // by key: one more than its index in keys and values, or 0
	keys   []int32
	values []V
}

// reset empties m and readies it for keys below size.
func (m *sparseMap[V]) reset(size int) {
	for _, key := range m.keys {
		m.slots[key] = 0
	}
	m.keys, m.values = m.keys[:0], m.values[:0]
	if len(m.slots) < size {
		m.slots = make([]int32, size)
	}
}

// get returns the value of key, or nil. It is valid until the next add.
func (m *sparseMap[V]) get(key int32) *V {
	if slot := m.slots[key]; slot != 0 {
		return &m.values[slot-1]
	}
	return nil
}

// add is get, but first gives a missing key the zero value.
func (m *sparseMap[V]) add(key int32) *V {
	if m.slots[key] == 0 {
		var zero V
		m.keys, m.values = append(m.keys, key), append(m.values, zero)
		m.slots[key] = int32(len(m.keys))
	}
	return m.get(key)
}
