// Package xml reads Windows events from their XML, as Event Viewer, wevtutil and Splunk write it.
//
// It has a parser of its own because encoding/xml copies every token, and
// refuses the control characters and bare ampersands that real exports hold.
package xml
