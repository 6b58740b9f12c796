// Package xlsx reads a workbook's cells as Excel displays them.
//
// excelize formats the values. It takes a broken sheet for a short one and has no bound on its memory,
// so each part is measured before excelize opens it, and each sheet surveyed before excelize reads it.
package xlsx

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"orgkb/handler/internal/knowledge"
)

// Limits bound a workbook. All but Columns are totals over the sheets that are read.
type Limits struct {
	Rows, Columns, Cells, TextBytes, UnzippedBytes int
}

// Workbook is what was read of a file.
type Workbook struct {
	// Names has all worksheets, also those that were not read.
	Names   []string
	Sheets  []Sheet
	Notices []string
}

// Sheet has the rows that have any text.
type Sheet struct {
	Name string
	Rows []Row
}

// Row has its cells from column A on. Every cell of a merged range has the range's value.
type Row struct {
	Number int
	Cells  []string
	// Merged counts the cells that only repeat their left neighbour.
	Merged int
}

// Read reads the wanted sheets or, if none is named, the visible ones.
func Read(data []byte, wanted []string, limits Limits) (book Workbook, err error) {
	defer func() {
		if failure := recover(); failure != nil { // excelize trusts the file's indexes.
			err = damaged(fmt.Errorf("%v", failure))
		}
	}()
	p, err := openPackage(data, limits)
	if err != nil {
		return book, err
	}
	tabs, err := p.tabs()
	if err != nil {
		return book, err
	}
	if tabs, err = book.choose(tabs, wanted); err != nil {
		return book, err
	}
	for _, tab := range tabs {
		if _, err := p.check(tab.part); err != nil {
			return book, err
		}
	}
	file, err := p.open()
	if err != nil {
		return book, err
	}
	defer file.Close()
	budget, misshown, surveys := &budget{Limits: limits}, keepDigits(file), make([]*survey, len(tabs))
	for i, tab := range tabs {
		surveys[i] = &survey{sheet: tab.name, budget: budget, sharedTexts: len(p.shared.Texts), misshown: misshown}
		if err := p.decode(tab.part, surveys[i]); err != nil {
			return book, err
		}
		book.Notices = append(book.Notices, surveys[i].notices()...)
	}
	for i, tab := range tabs {
		rows, err := readRows(file, tab.name, surveys[i], budget)
		if err != nil {
			return book, err
		}
		book.Sheets = append(book.Sheets, Sheet{tab.name, rows})
	}
	return book, nil
}

func (book *Workbook) choose(tabs []tab, wanted []string) (chosen []tab, err error) {
	unknown := slices.Clone(wanted)
	for _, tab := range tabs {
		isCalled := func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(tab.name)) }
		book.Names, unknown = append(book.Names, tab.name), slices.DeleteFunc(unknown, isCalled)
		switch {
		case slices.ContainsFunc(wanted, isCalled) || len(wanted) == 0 && !tab.hidden:
			chosen = append(chosen, tab)
		case len(wanted) == 0:
			book.Notices = append(book.Notices, fmt.Sprintf("Left out the hidden sheet %s. To import it, add sheet=%s.", knowledge.Quote(tab.name), tab.name))
		default:
			book.Notices = append(book.Notices, fmt.Sprintf("Left out sheet %s.", knowledge.Quote(tab.name)))
		}
	}
	if len(unknown) > 0 {
		return nil, knowledge.Errorf(knowledge.InvalidRequest, "The workbook has no sheet %s. It has %q.", knowledge.Quote(unknown[0]), book.Names)
	}
	return chosen, nil
}

// open gives excelize the parts that have been checked, and no others.
func (p *pkg) open() (*excelize.File, error) {
	slim, err := p.checkedParts()
	if err != nil {
		return nil, err
	}
	// With the two limits equal, no part goes to a temporary file. The short date depends on the reader's locale, so it is made unambiguous.
	size := int64(p.limits.UnzippedBytes)
	file, err := excelize.OpenReader(bytes.NewReader(slim), excelize.Options{UnzipSizeLimit: size, UnzipXMLSizeLimit: size, ShortDatePattern: "yyyy-mm-dd"})
	if err != nil {
		return nil, damaged(err)
	}
	return file, nil
}

func readRows(file *excelize.File, name string, s *survey, budget *budget) ([]Row, error) {
	stream, err := file.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	defer stream.Close()
	var rows []Row
	for number := 1; number <= s.lastRow && stream.Next(); number++ {
		cells, err := stream.Columns()
		if err != nil {
			return nil, damaged(err)
		}
		if err := budget.spend(0, 0, cells...); err != nil {
			return nil, err
		}
		if len(cells) > 0 {
			rows = append(rows, Row{Number: number, Cells: slices.Clone(cells)})
		}
	}
	return rows, fillMerged(rows, s.merges, budget)
}

// fillMerged makes no row for a range that only stretches one.
func fillMerged(rows []Row, merges []area, budget *budget) error {
	for _, m := range merges {
		first, found := slices.BinarySearchFunc(rows, m.top, func(r Row, number int) int { return r.Number - number })
		if !found || m.left > len(rows[first].Cells) || rows[first].Cells[m.left-1] == "" {
			continue
		}
		value, right := rows[first].Cells[m.left-1], min(m.right, budget.Columns)
		for i := first; i < len(rows) && rows[i].Number <= m.bottom; i++ {
			r := &rows[i]
			r.Cells = append(r.Cells, make([]string, max(0, right-len(r.Cells)))...)
			for column := m.left - 1; column < right; column++ {
				r.Cells[column] = value
			}
			r.Merged += right - m.left
			if err := budget.spend(0, right-m.left+1, r.Cells[m.left-1:right]...); err != nil {
				return err
			}
		}
	}
	return nil
}

// budget counts what has been read against the limits.
type budget struct {
	Limits
	rows, cells, textBytes int
}

func (b *budget) spend(rows, cells int, texts ...string) error {
	b.rows, b.cells = b.rows+rows, b.cells+cells
	for _, text := range texts {
		b.textBytes += len(text)
	}
	switch {
	case b.rows > b.Rows:
		return overLimit(b.Rows, "rows")
	case b.cells > b.Cells:
		return overLimit(b.Cells, "cells")
	case b.textBytes > b.TextBytes:
		return overLimit(b.TextBytes>>20, "MiB of text")
	}
	return nil
}

func refuse(format string, args ...any) error {
	return knowledge.Errorf(knowledge.InvalidFile, format, args...)
}

func overLimit(limit int, what string) error {
	return refuse("The workbook has more than %s %s, which is the limit. Choose sheets with sheet=, or save the table as CSV.", knowledge.Number(limit), what)
}

func damaged(cause error) error {
	return refuse("The workbook is damaged: %s. Open it in Excel and save it again.", knowledge.Quote(cause.Error()))
}
