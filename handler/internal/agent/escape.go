package agent

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var marker = regexp.MustCompile(`(?i)^\[[\s*_/]*(context|uploaded[\s_]+files|(organizational|relevant)[\s_]+knowledge|end)([^\pL]|$)`)

// escape keeps users' text from opening or closing a block, wherever in a line it stands.
// The bracket becomes Markdown's entity for it, so a program that looks for the marker is not fooled either.
func escape(text string) string {
	if !strings.Contains(text, "[") && !strings.Contains(text, "［") {
		return text
	}
	var escaped strings.Builder
	written := 0
	for at, r := range text {
		if (r == '[' || r == '［') && marker.MatchString(lookAhead(text[at:])) {
			escaped.WriteString(text[written:at] + "&#91;")
			written = at + len(string(r))
		}
	}
	return escaped.String() + text[written:]
}

// lookAhead returns the text from a bracket on as a reader sees it: plain letters, and nothing invisible.
func lookAhead(text string) string {
	const enough = 40
	var seen []rune
	for _, r := range text {
		switch {
		case len(seen) == enough || len(seen) > 0 && (r == '[' || r == '［'):
			return norm.NFKC.String(string(seen))
		case unicode.Is(unicode.Cf, r):
		case !unicode.IsSpace(r):
			seen = append(seen, r)
		case seen[len(seen)-1] != ' ':
			seen = append(seen, ' ')
		}
	}
	return norm.NFKC.String(string(seen))
}
