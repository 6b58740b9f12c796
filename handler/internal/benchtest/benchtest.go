// Package benchtest measures things side by side, and holds the figures against their targets.
package benchtest

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// Medians runs the functions in turn, so that whatever else the machine does hits them alike.
func Medians(rounds int, functions ...func()) []time.Duration {
	samples := make([][]time.Duration, len(functions))
	for range rounds {
		for i, function := range functions {
			began := time.Now()
			function()
			samples[i] = append(samples[i], time.Since(began))
		}
	}
	medians := make([]time.Duration, len(functions))
	for i, sample := range samples {
		slices.Sort(sample)
		medians[i] = sample[len(sample)/2]
	}
	return medians
}

// Ratio divides two durations.
func Ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

// AtMost prints a figure, and fails the benchmark if it is over must.
func AtMost(b *testing.B, measure string, figure, must, goal float64, detail ...any) {
	report(b, measure, figure, must, goal, figure <= must, figure <= goal, detail)
}

// AtLeast prints a figure, and fails the benchmark if it is under must.
func AtLeast(b *testing.B, measure string, figure, must, goal float64, detail ...any) {
	report(b, measure, figure, must, goal, figure >= must, figure >= goal, detail)
}

func report(b *testing.B, measure string, figure, must, goal float64, mustMet, goalMet bool, detail []any) {
	verdict := "goal met"
	if !mustMet {
		verdict = "MISSED"
		b.Fail()
	} else if !goalMet {
		verdict = "goal missed"
	}
	fmt.Printf("%-62s %8.3f  must %-5g goal %-5g %-11s  %s", measure, figure, must, goal, verdict, fmt.Sprintln(detail...))
}
