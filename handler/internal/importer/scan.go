package importer

import "strings"

// scan splits delimited text into rows of trimmed cells, and skips the empty rows. With an error it
// returns the rows before it.
//
// encoding/csv does not fit: it either refuses an inch mark in a cell or, with LazyQuotes, lets a quote
// that never closes swallow the rows after it.
func scan(text, separator string, firstLine, mostRows int) ([]row, error) {
	s := scanner{rest: text, separator: separator, line: firstLine}
	rows := make([]row, 0, min(mostRows, strings.Count(text, "\n")+1))
	for total, cells := 0, []string(nil); s.rest != "" && len(rows) < mostRows; {
		r, filled := row{line: s.line}, false
		for more := true; more; {
			var cell string
			var err error
			if cell, more, err = s.cell(); err != nil {
				return rows, err
			}
			cell = trim(cell)
			// Excel can end each row with thousands of separators.
			if len(cells) < maxColumns {
				cells = append(cells, cell)
			} else if cell != "" {
				return rows, overLimit("columns", maxColumns)
			}
			filled = filled || cell != ""
		}
		if filled {
			if total += len(cells); total > maxCells {
				return rows, overLimit("cells", maxCells)
			}
			r.cells, r.lastLine = append(r.cells, cells...), s.line-1
			rows = append(rows, r)
		}
		cells = cells[:0]
	}
	return rows, nil
}

type scanner struct {
	rest, separator string
	line            int
}

// cell reads one cell and what ends it, and reports whether the row goes on.
func (s *scanner) cell() (cell string, more bool, err error) {
	quoted := false
	if inside, ok := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`); ok {
		if cell, quoted, err = s.quoted(inside); err != nil {
			return "", false, err
		}
	}
	if !quoted {
		end := 0
		for end < len(s.rest) && s.rest[end] != '\n' && s.rest[end] != s.separator[0] {
			end++
		}
		cell, s.rest = s.rest[:end], s.rest[end:]
	}
	if more = s.rest != "" && s.rest[0] != '\n'; !more {
		s.line++
	}
	s.rest = s.rest[min(1, len(s.rest)):]
	return cell, more, nil
}

// quoted reads what follows an opening quote. It reports false for a cell that only begins with a quotation.
func (s *scanner) quoted(inside string) (cell string, ok bool, err error) {
	end := 0
	for {
		next := strings.IndexByte(inside[end:], '"')
		if next < 0 {
			return "", false, badFile(`Line %d opens a quote that never closes. Close it; inside a quoted cell, write a quote as "".`, s.line)
		}
		if end += next; !strings.HasPrefix(inside[end+1:], `"`) {
			break
		}
		end += 2
	}
	cell = inside[:end]
	after := strings.TrimLeft(inside[end+1:], " ")
	if after == "" || after[0] == '\n' || after[0] == s.separator[0] {
		s.rest, s.line = after, s.line+strings.Count(cell, "\n")
		return strings.ReplaceAll(cell, `""`, `"`), true, nil
	}
	if strings.ContainsAny(cell, "\n"+s.separator) || strings.HasSuffix(cell, `\`) {
		return "", false, badFile(`Line %d opens a quote that does not close at the end of a cell. Close it; inside a quoted cell, write a quote as "".`, s.line)
	}
	return "", false, nil
}

func trim(cell string) string { return strings.TrimSpace(cell) }
