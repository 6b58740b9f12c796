package search

import (
	"strings"
	"testing"
)

func TestFiltersHoweverTheyAreTyped(t *testing.T) {
	indexes := []*Index{
		NewIndex("Applications", `| id | application | tier | owner | Cost Center |
| - | - | - | - | - |
| r1 | Payroll | 1 | Jane Doe | CC-1042 |
| r2 | Portal | 1 | Research and Development | CC-7 |
| r3 | Payroll Archive | 2 | Janet Roe | CC-1042 |
| r4 | Jane | 3 | Doe, John | CC-2000 to CC-2099 |`),
		NewIndex("Tier 1", "r5: Tier 1 needs two regions.\n\nr6: Tag it env=prod."),
	}
	const asWords = "not as a filter"
	for query, want := range map[string]struct{ rows, note string }{
		"tier=1":                          {"r1 r2 r5 r6", ""},
		"tier!=1":                         {"r3 r4", ""},
		"tier <> 1":                       {"r3 r4", ""},
		"tier = !1":                       {"r3 r4", ""},
		"tier~=1":                         {"?", asWords},
		"tier≠1":                          {"r3 r4", ""},
		"not tier=1":                      {"r3 r4", ""},
		"-tier=1":                         {"r3 r4", ""},
		"tier!=1,2":                       {"r4", ""},
		"tier!=1 and tier!=3":             {"r3", ""},
		"tier=1 but not owner=Jane Doe":   {"r2", ""},
		"tier==2":                         {"r3", ""},
		"tier=2 or tier=3":                {"r3 r4", ""},
		"tier=3,2":                        {"r3 r4", ""},
		"tier=2 or 3":                     {"r3 r4", ""},
		"tier=2 or tier=9":                {"r3", `No tier is "9"`},
		"owner=Research and Development":  {"r2", ""},
		"owner='Doe, John'":               {"r4", ""},
		"cost center=CC-1042":             {"r1 r3", ""},
		"tier=2 cost_center=CC-1042":      {"r3", ""},
		"cost center=CC-1042 tier=2":      {"r3", ""},
		"cost center=CC-2042":             {"r4", "range"},
		"application=Payroll":             {"r1", ""},
		"owner=Jane":                      {"r1", "in part"},
		"owner=Jane Payroll":              {"r1", "in part"},
		"owner=Nobody":                    {"", `No owner is "nobody"`},
		"tier=1 Payroll":                  {"r1", `"payroll"`},
		"Payroll with cost center = CC-7": {"r2", "ignored"},
		"Payroll tier!=1":                 {"r3", `"payroll"`},
		"tier=2 things":                   {"r3", "ignored"},
		"env=prod":                        {"r6", ""},
		"tier>=3":                         {"?", asWords},
		"tier<2":                          {"?", asWords},
		"level!=1":                        {"?", asWords},
		"owner!=":                         {"?", asWords},
		"tier=2 or owner=Jane Doe":        {"?", asWords},
	} {
		results, note := Search(indexes, query)
		if got := marks(indexes, hitsOf(results)); got != want.rows && want.rows != "?" || !strings.Contains(note, want.note) || want.note == "" && note != "" {
			t.Errorf("%s: got %q and the note %q, want %q", query, got, note, want)
		}
	}
}
