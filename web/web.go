// Package web holds the browser's side of Lymer. Its views are written in src and
// bundled into dist by "npm run build"; the bundle is committed.
package web

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // for the bundle
	"encoding/base64"
	"fmt"
	"html"
	"io"
)

var (
	//go:embed dist/report.js
	reportScript []byte
	//go:embed dist/report.css
	reportStyle []byte
)

// The policy lets the page run its own script and style, and load or send nothing.
const reportPage = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Lymer hunt report</title>
<style>%s</style>
</head>
<body>
<div id="page"><main class="fallback"><p>This is the summary. For the full report, open this file in a browser that runs scripts.</p><pre>%s</pre></main></div>
<script type="application/json" id="data">%s</script>
<script>%s</script>
</body>
</html>
`

// WriteReport writes report.html. data is the JSON that src/model.ts describes as
// Report; summary is plain text for viewers that run no script, as in a mail preview.
func WriteReport(w io.Writer, summary string, data []byte) error {
	// In JSON a "<" can only be inside a string, and without it nothing can end the element.
	data = bytes.ReplaceAll(data, []byte("<"), []byte(`\u003c`))
	_, err := fmt.Fprintf(w, reportPage, hashSource(reportScript), hashSource(reportStyle), reportStyle, html.EscapeString(summary), data, reportScript)
	return err
}

func hashSource(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
