package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"orgkb/handler/internal/knowledge"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 20

// row is a row of a file or sheet that has some text.
type row struct {
	// line and lastLine differ if a cell has a line break.
	line, lastLine int
	cells          []string
	// merged counts the cells that only repeat their left neighbour.
	merged int
}

func (r row) texts() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

func (r row) filled() int { return len(r.texts()) - r.merged }

// extent is the number of cells up to the last that has text.
func (r row) extent() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func (r row) hasGUID() bool { return slices.ContainsFunc(r.cells, knowledge.IsGUID) }

var (
	figure = regexp.MustCompile(`^[-+$€£]?\d[\d.,:/ TZ%-]*$`)
	period = regexp.MustCompile(`^(19|20)\d\d([-/]\d\d?)?$`)
)

// hasValue reports whether a cell is an id, a number or a date. Years and months often head columns.
func (r row) hasValue() bool {
	return r.hasGUID() || slices.ContainsFunc(r.cells, func(cell string) bool { return figure.MatchString(cell) && !period.MatchString(cell) })
}

// grid is a file or sheet in which a table is to be found.
type grid struct {
	file *File
	// sheet is empty, and unit is "line", for a text file.
	sheet, unit string
	header      row
	rows        []row
}

func (g *grid) place() string {
	if g.sheet == "" {
		return "The file"
	}
	return "Sheet " + knowledge.Quote(g.sheet)
}

func (g *grid) at(line int) string {
	if g.sheet == "" {
		return fmt.Sprint(g.unit, " ", line)
	}
	return fmt.Sprintf("%s %d of sheet %s", g.unit, line, knowledge.Quote(g.sheet))
}

func (g *grid) noticeRows(lines []int, format string) {
	if len(lines) == 1 {
		g.file.notice(format, g.at(lines[0]))
	} else if len(lines) > 1 {
		g.file.notice(format, fmt.Sprintf("%s and %s more", g.at(lines[0]), knowledge.Number(len(lines)-1)))
	}
}

// findHeader takes the header, and the titles above it, off the rows.
func (g *grid) findHeader() error {
	if len(g.rows) == 0 {
		return badFile("%s has no cell with any text. Check that the export finished.", g.place())
	}
	top := headerIndex(g.rows)
	titles := g.rows[:top]
	g.header, g.rows = g.rows[top], g.rows[top+1:]
	if top > 0 && titles[top-1].merged > 0 && titles[top-1].filled() > 1 && titles[top-1].line+1 == g.header.line {
		g.header, titles = g.header.under(titles[top-1]), titles[:top-1]
	}
	for _, title := range titles {
		g.file.notice("Left out %s, above the header: %s.", g.at(title.line), quoteAll(slices.Compact(title.texts())))
	}
	switch {
	case g.header.hasGUID():
		return badFile("%s has no header row: %s holds an id where a column's name should be. Add a row of names above it; from the Azure CLI, use -o json instead of -o tsv.", g.place(), g.at(g.header.line))
	case len(g.rows) == 0:
		return badFile("%s has a header and no rows. Check the export's filter.", g.place())
	case g.header.hasValue():
		g.file.notice("Took %s as the header, though it has a number or date. If it is data, add a row of names above it.", g.at(g.header.line))
	}
	return nil
}

// headerIndex passes over a row only for a fuller one that the rows below it bear out.
func headerIndex(rows []row) int {
	best := 0
	for i := 1; i < min(len(rows), maxTitleRows+1) && !rows[best].isMappingHeader() && !rows[best].hasGUIDLike(rows[i]); i++ {
		if r := rows[i]; r.isMappingHeader() || rows[best].isTitleOver(r, rows[i+1:]) {
			best = i
		}
	}
	return best
}

// hasGUIDLike reports whether both rows have an id in the same column, as two rows of data do.
func (r row) hasGUIDLike(other row) bool {
	at := slices.IndexFunc(r.cells, knowledge.IsGUID)
	return at >= 0 && at < len(other.cells) && knowledge.IsGUID(other.cells[at]) && r.filled() > 2
}

func (r row) isTitleOver(header row, below []row) bool {
	mine, theirs := r.filled(), header.filled()
	if mine >= theirs || len(below) == 0 {
		return false
	}
	if r.cells[0] == "" && r.extent() == header.extent() && r.merged == 0 && mine == theirs-1 {
		return false // A header whose first column has no name.
	}
	below = below[:min(len(below), maxTitleRows)]
	wider := 0
	for _, data := range below {
		if data.filled() > mine || len(data.cells) > len(r.cells) {
			wider++
		}
	}
	sparse := mine == 1 || 2*mine <= theirs
	setApart := r.merged > 0 || r.hasValue() || strings.HasPrefix(r.cells[0], "# ") || strings.HasSuffix(r.cells[0], ":")
	// A fuller row with values is likelier the first row of data, under a header that lacks some names.
	return 2*wider >= len(below) && (mine == 1 || !header.hasValue() && (sparse || setApart || header.line > r.lastLine+1))
}

// under names each column for the merged group above it too, as in "FY25 Q1".
func (r row) under(groups row) row {
	r.cells = slices.Clone(r.cells)
	for i, group := range groups.cells {
		if i == len(r.cells) {
			r.cells = append(r.cells, "")
		}
		if group != r.cells[i] && !r.isMappingHeader() {
			r.cells[i] = trim(group + " " + r.cells[i])
		}
	}
	return r
}

// table leaves out the columns that have neither a name nor a value.
func (g *grid) table() (*table, error) {
	if len(g.rows) > maxRows {
		return nil, overLimit("rows", maxRows)
	}
	t := &table{sheet: g.sheet, rows: make([][]string, 0, len(g.rows))}
	var used [maxColumns]bool
	var repeats, restarts []int
	names, previous := g.header.cells[:g.header.extent()], g.header
	for _, r := range g.rows {
		afterGap := r.line > previous.lastLine+1
		if afterGap && len(t.rows) > 0 && previous.hasValue() && !r.hasValue() {
			restarts = append(restarts, r.line)
		}
		if previous = r; len(names) > 1 && slices.Equal(r.cells[:r.extent()], names) {
			repeats = append(repeats, r.line)
			continue
		}
		for i, cell := range r.cells {
			used[i] = used[i] || cell != ""
		}
		t.rows = append(t.rows, r.cells)
	}
	g.noticeRows(repeats, "Left out a repeat of the header: %s.")
	g.noticeRows(restarts, "A footer or another table may begin after an empty row, and was kept under the same header: %s.")
	for i := range used {
		if i < len(names) && names[i] != "" {
			t.columns = append(t.columns, column{name: names[i], at: i})
		} else if used[i] {
			t.columns = append(t.columns, column{name: fmt.Sprint("column ", i+1), at: i})
		}
	}
	return t, nil
}
