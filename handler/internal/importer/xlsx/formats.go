package xlsx

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// keepDigits turns to text the formats that would lose or change a value, so that the stored value is read.
// It returns the styles that Excel shows as more than that value; General only rounds to fit a column.
func keepDigits(file *excelize.File) (misshown map[int]bool) {
	const text = 49
	isGeneral, isWrong := map[int]bool{0: true}, map[int]bool{}
	if formats := file.Styles.NumFmts; formats != nil {
		for _, format := range formats.NumFmt {
			code := decoration.ReplaceAllString(strings.ToLower(cmp.Or(format.FormatCode16, format.FormatCode)), "")
			isGeneral[format.NumFmtID], isWrong[format.NumFmtID] = code == "" || code == "general", isShownWrongly(code)
		}
	}
	misshown = map[int]bool{}
	if styles := file.Styles.CellXfs; styles != nil {
		for i, style := range styles.Xf {
			id := *cmp.Or(style.NumFmtID, new(0))
			wrong, isCustom := isWrong[id]
			if wrong = wrong || !isCustom && dependsOnLocale(id); wrong || isGeneral[id] {
				styles.Xf[i].NumFmtID, misshown[i] = new(text), !isGeneral[id]
			}
		}
	}
	return misshown
}

// dependsOnLocale is true of the built-in currencies and East Asian dates, for which excelize has no code.
func dependsOnLocale(id int) bool { return 5 <= id && id <= 8 || 23 <= id && id <= 36 || id > 49 }

var (
	// decoration is a colour, a locale or padding.
	decoration = regexp.MustCompile(`\[(\$-|[a-z]{3})[^\]]*\]|[_*].`)
	literal    = regexp.MustCompile(`"[^"]*"|\\.|\[\$[^\]]*\]`)
	// excelize ignores a condition, and any text beside General.
	unsupported = regexp.MustCompile(`\[[<>=]|general`)
)

// isShownWrongly also takes a format that hides positive or negative numbers, or tells them apart by colour alone.
func isShownWrongly(code string) bool {
	hides := func(section string) bool {
		return !strings.ContainsAny(literal.ReplaceAllString(section, ""), "0#?@ymdhs")
	}
	sections := strings.Split(code, ";")
	return unsupported.MatchString(code) || hides(sections[0]) || len(sections) > 1 && (hides(sections[1]) || sections[0] == sections[1])
}
