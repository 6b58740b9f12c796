// Package e2e tests the built program from outside, as real processes on a folder and on Azurite.
package e2e
