package search

import "strings"

// Excerpt puts chosen passages together, each under its heading and table header.
type Excerpt struct {
	document *Document
	// shown has the passages in the order of writing, with the headings and headers that they brought.
	shown           []int32
	heading, header int32
	chars           int
}

// NewExcerpt returns an empty excerpt of the document.
func (d *Document) NewExcerpt() *Excerpt { return &Excerpt{document: d, heading: -1, header: -1} }

// Chars is the length of String.
func (e *Excerpt) Chars() int { return e.chars }

// Add appends a passage, unless that would make the excerpt longer than limit characters.
func (e *Excerpt) Add(i int32, limit int) bool {
	p, next := e.document.passages[i], *e
	switch p.kind {
	case heading:
		p.heading = i
	case header:
		p.header = i
	}
	if p.heading != next.heading && p.heading >= 0 {
		next.show(p.heading)
	}
	if p.header != next.header && p.header >= 0 {
		next.show(p.header)
	}
	if p.kind == row || p.kind == paragraph {
		next.show(i)
	}
	if next.chars > limit {
		return false
	}
	next.heading, next.header = p.heading, p.header
	*e = next
	return true
}

func (e *Excerpt) show(i int32) {
	if len(e.shown) > 0 {
		e.chars += len(e.gapBefore(i))
	}
	e.chars += int(e.document.passages[i].chars)
	e.shown = append(e.shown, i)
}

func (e *Excerpt) gapBefore(i int32) string {
	if e.document.passages[i].kind == row {
		return "\n"
	}
	return "\n\n"
}

func (e *Excerpt) String() string {
	var text strings.Builder
	text.Grow(e.chars)
	for n, i := range e.shown {
		if n > 0 {
			text.WriteString(e.gapBefore(i))
		}
		text.WriteString(e.document.textOf(i))
	}
	return text.String()
}
