//go:build !amd64

package literal

func hasVector() bool { return false }

func skipVector(_ *nibbleMasks, _ string, at int) int { return at }
