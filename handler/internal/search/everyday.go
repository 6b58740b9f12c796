package search

import "strings"

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// grammar has the folded words that are never a name by themselves: function words, in English
// and a few other languages, and dates.
var grammar = setOf(`
	a about above after again all also am an and any are as at be been before below between both but by can could did do does
	done down during each few for from get give go had has have he hello help her here hi his how i if in into is it its just
	last least less list many me more most much my na need new next no none nor not now null of off ok old on one only or other
	our out over own past per please s same see she should show since so some t tell than thank thanks that the their them then
	there these they this those three through to too total two under unknown up us very vs want was we were what when where which
	while who whose why will with would yes you your true false
	am auf das dem den der des die ein eine fur hat im ist mit und viel vom von was wer wie zu
	au combien dans du en est et la le les par pour que quel qui sur un une
	con cual cuanto de del el es las los para por y da em um di il het van een wat
	january february march april may june july august september october november december
	jan feb mar apr jun jul aug sep sept oct nov dec mai mayo q1 q2 q3 q4 h1 h2 ytd mtd
	monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow`)

// everyday has words that fill questions about costs and cells of tables alike. One counts as a name only if it is typed as one.
var everyday = setOf(`
	account active amount annual app application applications apps average azure bill billing budget budgets center centre change
	cloud compare compute cost costs critical current daily data day days default dev development disabled enabled environment
	eur euro expensive forecast general good group groups high inactive increase internal large live low main medium month
	monthly months name network normal open overview owner owners owns plan price prod production quarter region report reports
	resource resources run running runs save savings service services shared small spend spending spent staging standard status
	storage sub subscription subscriptions summary system tag tags team teams test tier time top trend usage usd use used
	value week weekly work year yearly years`)

var (
	// suffixes make an adjective of a name, as in "payroll-related".
	suffixes    = setOf("associated based driven hosted linked only owned related specific wide")
	comparisons = setOf("above below exceed exceeded exceeding exceeds least most over than")
	currencies  = setOf("aud cad chf dollar dollars eur euro euros gbp inr jpy pounds usd yen")
	// applicationColumns are the keys of the columns that name applications.
	applicationColumns = setOf("app application applicationname appname name product project system workload")
)

func isCommon(word string) bool { return grammar[word] || everyday[word] }

// isBareNumber is for a key that a question likelier means as an amount or a date than as a code.
func isBareNumber(key string) bool {
	if strings.Trim(key, "0123456789 ") != "" {
		return false
	}
	isYear := len(key) == 4 && (key[:2] == "19" || key[:2] == "20")
	return len(key) < 4 || isYear || strings.Contains(key, " ") && len(key) < 8
}
