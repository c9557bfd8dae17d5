package inject

import (
	"cmp"
	"slices"
	"time"

	"github.com/skillcue/skillcue/skill"
)

// Sent notes that a request has just gone to model, or to the configured model if
// it is "", which warms its prompt cache. System notes the same for the configured
// model, so only a host that does not call System for each request needs this.
func (c *Conversation) Sent(model string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := turn{state: *c.state, cfg: c.state.config(c.lib.config())}
	t.sent(cmp.Or(model, t.cfg.Model))
	c.state = new(t.state)
}

func (t *turn) sent(model string) {
	t.request = &request{At: t.cfg.Now(), Model: model, Selected: t.selected, Delivery: t.delivery}
}

// A CacheRisk says what a change of selection would cost a warm prompt cache.
type CacheRisk struct {
	Breaks           bool       // the cache is warm, and one of the next two holds or the opening skills change
	Dropped          []skill.ID // skills that the last request carried
	SwitchesDelivery bool
	WarmUntil        time.Time // zero if the cache is cold
}

// CacheRisk says whether Select(sel) would break the prompt cache of model, or
// with "" that of the last request's model. It warns of dropped skills, of a switch of
// delivery, and of opening skills that return or change their order. It changes nothing.
func (c *Conversation) CacheRisk(sel Selection, model string) CacheRisk {
	snap := c.lib.current.Load()
	st := c.load()
	cfg := st.config(snap.cfg)
	t := turn{state: *st, cfg: cfg, snap: snap}
	last := t.request
	if last == nil || last.Model != cmp.Or(model, last.Model) || !cfg.Now().Before(last.At.Add(cfg.CacheTTL)) {
		return CacheRisk{}
	}
	t.fixOpening()
	under := func(sel Selection) (carried, opening []skill.ID) {
		t.choose(sel)
		active, _ := t.active()
		shown, _ := t.split(active)
		return append(ids(active), t.selected...), ids(shown) // a dangling one was carried too
	}
	next, nextOpening := under(sel)
	kept := setOf(next)
	risk := CacheRisk{WarmUntil: last.At.Add(cfg.CacheTTL), SwitchesDelivery: t.delivery != last.Delivery}
	carried, opening := under(Selection{IDs: last.Selected})
	for _, id := range carried {
		if !kept[id] {
			risk.Dropped, kept[id] = append(risk.Dropped, id), true
		}
	}
	risk.Breaks = risk.SwitchesDelivery || len(risk.Dropped) > 0 || t.opened && !slices.Equal(opening, nextOpening)
	return risk
}
