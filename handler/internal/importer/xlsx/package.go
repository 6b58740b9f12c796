package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"orgkb/handler/internal/knowledge"
)

const (
	// maxSharedElements bounds the parts that excelize keeps as structures: a text takes two, and a style one or more.
	maxSharedElements = 500_000
	// maxTagBytes is for one tag and the text after it. Excel's longest text is 32,767 characters.
	maxTagBytes = 256 << 10
	maxParts    = 5_000

	sharedTextsPart   = "xl/sharedstrings.xml"
	workbookPart      = "xl/workbook.xml"
	relationshipsPart = "xl/_rels/workbook.xml.rels"
)

// pkg is the zip file that a workbook is.
type pkg struct {
	limits Limits
	// parts are by name in lower case.
	parts    map[string]*zip.File
	checked  map[string]*zip.File
	unzipped uint64
	// shared has an item for each text that cells may refer to.
	shared struct {
		Texts []struct{} `xml:"si"`
	}
}

func openPackage(data []byte, limits Limits) (*pkg, error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, refuse("The workbook is encrypted, by a password or a sensitivity label, or is an old .xls. Save a copy as .xlsx or CSV without protection.")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, refuse("The file is not an .xlsx workbook, or is cut short. If it is text, name it .csv; otherwise save it again from Excel.")
	}
	if len(archive.File) > maxParts {
		return nil, overLimit(maxParts, "parts")
	}
	p := &pkg{limits: limits, parts: map[string]*zip.File{}, checked: map[string]*zip.File{}}
	for _, part := range archive.File {
		p.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	if p.parts[workbookPart] == nil {
		return nil, refuse("The file is a zip archive but not an .xlsx workbook. Save it from Excel as Excel Workbook (.xlsx).")
	}
	shared := 0
	for _, name := range []string{"[content_types].xml", "_rels/.rels", workbookPart, relationshipsPart, "xl/styles.xml", sharedTextsPart} {
		if p.parts[name] == nil {
			continue
		}
		elements, err := p.check(name)
		if err != nil {
			return nil, err
		}
		if shared += elements; shared > maxSharedElements {
			return nil, overLimit(maxSharedElements/2, "different texts and styles")
		}
	}
	if p.parts[sharedTextsPart] == nil {
		return p, nil
	}
	return p, p.decode(sharedTextsPart, &p.shared)
}

// check measures a part without parsing it, and counts its elements.
func (p *pkg) check(name string) (elements int, err error) {
	part := p.parts[name]
	if part == nil || p.checked[name] != nil {
		return 0, damaged(fmt.Errorf("%s is missing", name))
	}
	// The zip reader fails if a part is longer than it claims.
	if p.unzipped += min(part.UncompressedSize64, 1<<40); p.unzipped > uint64(p.limits.UnzippedBytes) {
		return 0, overLimit(p.limits.UnzippedBytes>>20, "MiB unzipped")
	}
	content, err := part.Open()
	if err != nil {
		return 0, damaged(err)
	}
	defer content.Close()
	for tags := bufio.NewReaderSize(content, maxTagBytes); ; {
		tag, err := tags.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			p.checked[name] = part
			return elements, nil
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, overLimit(maxTagBytes>>10, "KiB in one cell")
		}
		if err != nil {
			return 0, damaged(err)
		}
		if tag[0] != '/' {
			elements++
		}
	}
}

func (p *pkg) decode(name string, into any) error {
	if p.checked[name] == nil {
		return damaged(fmt.Errorf("%s is missing", name))
	}
	content, err := p.checked[name].Open()
	if err == nil {
		defer content.Close()
		err = xml.NewDecoder(content).Decode(into)
	}
	if _, refused := errors.AsType[*knowledge.Error](err); err != nil && !refused {
		return damaged(err)
	}
	return err
}

// tab is a worksheet's entry in the workbook.
type tab struct {
	name, part string
	hidden     bool
}

func (p *pkg) tabs() ([]tab, error) {
	var workbook struct {
		Sheets []struct {
			Name         string `xml:"name,attr"`
			State        string `xml:"state,attr"`
			Relationship string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var relationships struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := errors.Join(p.decode(workbookPart, &workbook), p.decode(relationshipsPart, &relationships)); err != nil {
		return nil, err
	}
	if len(workbook.Sheets) > maxParts {
		return nil, overLimit(maxParts, "sheets")
	}
	worksheets := map[string]string{}
	for _, r := range relationships.All {
		if target, absolute := strings.CutPrefix(strings.ToLower(r.Target), "/"); strings.HasSuffix(r.Type, "/worksheet") {
			if worksheets[r.ID] = target; !absolute {
				worksheets[r.ID] = path.Join("xl", target)
			}
		}
	}
	var tabs []tab
	for _, sheet := range workbook.Sheets {
		if part, isWorksheet := worksheets[sheet.Relationship]; isWorksheet { // And not a chart.
			tabs = append(tabs, tab{sheet.Name, part, strings.HasSuffix(strings.ToLower(sheet.State), "hidden")})
		}
	}
	return tabs, nil
}

// checkedParts returns a zip file of only those.
func (p *pkg) checkedParts() ([]byte, error) {
	var slim bytes.Buffer
	archive := zip.NewWriter(&slim)
	for _, part := range p.checked {
		if err := archive.Copy(part); err != nil {
			return nil, damaged(err)
		}
	}
	err := archive.Close()
	return slim.Bytes(), err
}
