package tasklist

// Place is where an item stands in the order of its list. The zero value is outside any order.
type Place struct {
	// An item waits for all those of earlier phases, and for those of its own chain with an earlier step.
	phase, chain, step int
	// Free is set if the item waits only for what it states.
	Free bool
}

func (p Place) waitsFor(earlier Place) bool {
	if p.Free {
		return false
	}
	return earlier.phase > 0 && earlier.phase < p.phase || earlier.chain > 0 && earlier.chain == p.chain && earlier.step < p.step
}

// Order gives the boxes of a file their places, from top to bottom.
//
// Boxes that are only listed, as in most TODO.md files, are in no order: one that
// fails must not block the others. Numbers, phases and [P] marks say that order matters.
type Order struct {
	// Whole is set for a file in which every box waits for those above it, as in spec-kit's.
	Whole bool

	phases, phaseLevel int
	chain, step        int
	lastNumber         int
	afterParallel      bool
	afterHeading       bool
}

var phaseHeading = lazyPattern(`(?i)^[^\pL\d]*(?:(?:final|last) phase|(?:phase|stage|step|milestone|wave|faz|aşama|adım)[\s*_#-]*(?:\d|[A-Z]\b|[IVX]+\b|one|two|three|four|five|six)|\d+\.? (?:faz|aşama|adım))`)

// Heading takes note of a heading.
func (o *Order) Heading(level int, text string) {
	o.afterHeading = true
	if phaseHeading().MatchString(text) {
		o.phases++
		if o.phaseLevel == 0 || level < o.phaseLevel {
			o.phaseLevel = level
		}
	} else if level <= o.phaseLevel {
		o.phaseLevel = 0
	}
}

// InPhase reports whether the latest heading is a phase's, or lies below one.
func (o *Order) InPhase() bool { return o.phaseLevel > 0 }

// Next places a box. Its number is 0 unless that is a whole one.
func (o *Order) Next(parallel, numbered bool, number int) (place Place) {
	if o.InPhase() {
		place.phase = o.phases
	}
	if !o.Whole && !numbered {
		return place
	}
	startsAgain := !o.Whole && o.afterHeading && number > 0 && number <= o.lastNumber
	if o.chain == 0 || startsAgain {
		o.chain++
	}
	if !parallel || !o.afterParallel || o.afterHeading {
		o.step++
	}
	o.lastNumber = number
	o.afterParallel = parallel
	o.afterHeading = false
	place.chain = o.chain
	place.step = o.step
	return place
}
