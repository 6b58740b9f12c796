package xlsx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"orgkb/handler/internal/knowledge"
)

const (
	maxDepth        = 32
	maxCellElements = 5_000
)

// area is a merged range, counted from 1.
type area struct{ left, top, right, bottom int }

// survey is what one pass over a sheet finds that excelize's row reader does not tell.
type survey struct {
	sheet       string
	budget      *budget
	sharedTexts int
	// misshown has the styles whose number format was set aside.
	misshown map[int]bool

	merges    []area
	hasHidden bool
	// asStored has the columns with a number in such a style, in order.
	asStored []int
	// lastRow is the last that has a value.
	lastRow int

	row, column int
	// width is the last column of this row that has a value.
	width int
	cell  struct {
		elements, style             int
		kind                        string
		hasFormula                  bool
		hasValue, hasResult, inside bool
	}
}

func (s *survey) notices() (notices []string) {
	if s.hasHidden {
		notices = append(notices, fmt.Sprintf("Sheet %s has hidden or filtered rows or columns, which were kept.", knowledge.Quote(s.sheet)))
	}
	var names []string
	for _, column := range s.asStored {
		name, _ := excelize.ColumnNumberToName(column)
		names = append(names, name)
	}
	if len(names) > 0 {
		notices = append(notices, fmt.Sprintf("Sheet %s has number formats that cannot be shown as Excel shows them. Those numbers arrive as stored, without the format's unit or currency, in these columns: %s.",
			knowledge.Quote(s.sheet), strings.Join(names, ", ")))
	}
	return notices
}

// UnmarshalXML streams through the sheet, keeping nothing of its cells.
func (s *survey) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	for depth, last := 0, ""; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth, last = depth+1, token.Name.Local; depth > maxDepth {
				return overLimit(maxDepth, "levels of XML")
			}
			err = s.start(token)
		case xml.CharData:
			s.cell.hasValue = s.cell.hasValue || last == "v" || last == "t"
			if last == "v" && s.cell.kind == "s" {
				err = checkIndex(string(token), s.sharedTexts)
			}
		case xml.EndElement:
			if depth, last = depth-1, ""; token.Name.Local == "c" {
				err = s.endCell()
			}
		}
		if err != nil {
			return err
		}
	}
}

func (s *survey) start(element xml.StartElement) (err error) {
	attribute := func(name string) string {
		if at := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); at >= 0 {
			return element.Attr[at].Value
		}
		return ""
	}
	if s.cell.elements++; s.cell.inside && s.cell.elements > maxCellElements {
		return overLimit(maxCellElements, "runs of formatting in one cell")
	}
	switch element.Name.Local {
	case "row", "col":
		hidden, _ := strconv.ParseBool(attribute("hidden"))
		if s.hasHidden = s.hasHidden || hidden; element.Name.Local == "row" {
			return s.startRow(attribute("r"))
		}
	case "c":
		return errors.Join(s.startCell(attribute("r"), attribute("t"), attribute("s")), checkIndex(cmp.Or(attribute("s"), "0"), maxSharedElements))
	case "f":
		s.cell.hasFormula = true
	case "v":
		s.cell.hasResult = true
	case "mergeCell":
		var m area
		from, to, _ := strings.Cut(attribute("ref"), ":")
		if m.left, m.top, err = excelize.CellNameToCoordinates(from); err == nil && to != "" {
			m.right, m.bottom, err = excelize.CellNameToCoordinates(to)
		}
		if m.left <= m.right {
			s.merges = append(s.merges, m)
		}
		return errors.Join(err, s.budget.spend(0, 2))
	}
	return nil
}

// checkIndex refuses a reference for which excelize would give an empty cell.
func checkIndex(text string, count int) error {
	if index, err := strconv.Atoi(strings.TrimSpace(text)); err != nil || index < 0 || index >= count {
		return errors.New("a cell refers to a missing text or style")
	}
	return nil
}

// A reader that meets rows or cells out of order puts them in the wrong place.
var errOrder = errors.New("rows or cells are out of order")

func (s *survey) startRow(reference string) (err error) {
	previous := s.row
	if s.row, s.column, s.width = previous+1, 0, 0; reference != "" {
		s.row, err = strconv.Atoi(reference)
	}
	if err != nil || s.row <= previous || s.row > excelize.TotalRows {
		return errOrder
	}
	return nil
}

func (s *survey) startCell(reference, kind, style string) (err error) {
	previous, row := s.column, s.row
	if s.column++; reference != "" {
		s.column, row, err = excelize.CellNameToCoordinates(reference)
	}
	if err != nil || s.cell.inside || s.column <= previous || row != s.row || row == 0 {
		return errOrder
	}
	s.cell = survey{}.cell
	s.cell.inside, s.cell.kind = true, kind
	s.cell.style, _ = strconv.Atoi(strings.TrimSpace(style))
	return nil
}

func (s *survey) endCell() error {
	cell := s.cell
	s.cell.inside = false
	if cell.hasFormula && !cell.hasValue && (cell.kind != "str" || !cell.hasResult) {
		name, _ := excelize.CoordinatesToCellName(s.column, s.row)
		return refuse("Cell %s of sheet %s has a formula but no saved result. Open the workbook in Excel and save it.", name, knowledge.Quote(s.sheet))
	}
	if !cell.hasValue && !cell.hasFormula {
		return nil
	}
	if s.column > s.budget.Columns {
		return overLimit(s.budget.Columns, "columns")
	}
	if s.misshown[cell.style] && cmp.Or(cell.kind, "n") == "n" {
		if at, found := slices.BinarySearch(s.asStored, s.column); !found {
			s.asStored = slices.Insert(s.asStored, at, s.column)
		}
	}
	rows, cells := min(1, s.row-s.lastRow), s.column-s.width
	s.lastRow, s.width = s.row, s.column
	return s.budget.spend(rows, cells)
}
