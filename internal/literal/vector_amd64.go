package literal

import "golang.org/x/sys/cpu"

func hasVector() bool { return cpu.X86.HasAVX2 }

// skipVector returns the first position from at on that the masks let through,
// or the one from which too little text is left to test.
//
//go:noescape
func skipVector(masks *nibbleMasks, text string, at int) int
