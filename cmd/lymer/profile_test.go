package main

import (
	"io"
	"path/filepath"
	"slices"
	"testing"

	"lymer/internal/corpus"
)

// BenchmarkCommands runs whole commands on real logs, to be profiled with -cpuprofile.
func BenchmarkCommands(b *testing.B) {
	for _, set := range []struct{ name, pattern string }{
		{"json", "campaigns/otrf-[lt]*/logs"}, {"evtx", "*/*/*.evtx"}, {"one-file", "campaigns/marvel*/logs"},
	} {
		logs, err := filepath.Glob(corpus.Path(b, set.pattern))
		if err != nil {
			b.Fatal(err)
		}
		rules := []string{"--rules", corpus.Path(b, "rules")}
		for command, flags := range map[string]func() []string{
			"events": func() []string { return nil },
			"scan":   func() []string { return rules },
			"hunt":   func() []string { return append([]string{"--out", b.TempDir()}, rules...) },
		} {
			b.Run(command+"/"+set.name, func(b *testing.B) {
				for b.Loop() {
					if status := run(slices.Concat([]string{command}, flags(), logs), nil, io.Discard, io.Discard); status != 0 && status != statusPartial {
						b.Fatal("exit status", status)
					}
				}
			})
		}
	}
}
