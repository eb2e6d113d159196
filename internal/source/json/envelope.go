package json

import (
	"bytes"
	"encoding/json"
	"strings"
)

// An envelope is the object in which a service delivers a list of records, such as CloudTrail's {"Records":[…]}.

// envelopeReach is how far into an object its list of records may begin.
const envelopeReach = 2048

func namesRecords(key []byte) bool {
	switch string(key) {
	case "Records", "records", "Events", "Event", "value", "items", "entries", "events", "logEvents":
		return true
	}
	return false
}

// namesPaperwork reports whether a member only describes the delivery.
func namesPaperwork(key []byte) bool {
	switch string(key) {
	case "kind", "apiVersion", "metadata", "etag", "nextLink", "NextToken", "nextPageToken", "ResponseMetadata", "nextToken", "searchedLogStreams":
		return true
	}
	return bytes.HasPrefix(key, []byte("@odata."))
}

// opensEnvelope returns the length of an envelope up to and with the bracket of its list, or 0.
func opensEnvelope(data []byte) int {
	// This runs for every record, and nearly all are settled by their first key.
	data = data[:min(len(data), envelopeReach)]
	_, rest, _ := bytes.Cut(data, []byte(`"`))
	if key, _, _ := bytes.Cut(rest, []byte(`"`)); !namesRecords(key) && !namesPaperwork(key) {
		return 0
	}
	if bytes.HasPrefix(rest, []byte("kind")) && !bytes.Contains(data, []byte(`"items"`)) {
		return 0 // Kubernetes begins every record so
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	// A Google Workspace record has a list of events of its own, but never first.
	if key := skipPaperwork(decoder); !namesRecords([]byte(key)) || key == "events" && !bytes.HasPrefix(rest, []byte(key)) {
		return 0
	}
	if open, _ := decoder.Token(); open != json.Delim('[') {
		return 0
	}
	size := int(decoder.InputOffset())
	if list := bytes.TrimLeft(data[size:], spaces); len(list) > 0 && list[0] != '{' && list[0] != ']' {
		return 0
	}
	return size
}

// endsEnvelope reports whether all that follows the list is paperwork and the closing brace.
func endsEnvelope(tail []byte) bool {
	return skipPaperwork(json.NewDecoder(strings.NewReader(`{"kind":0`+string(tail)))) == ""
}

// skipPaperwork reads an object up to its first other key, which it returns. At the closing brace it returns "".
func skipPaperwork(decoder *json.Decoder) (key string) {
	_, err := decoder.Token()
	for err == nil {
		var token json.Token
		token, err = decoder.Token()
		name, isKey := token.(string)
		if err == nil && (!isKey || !namesPaperwork([]byte(name))) {
			return name
		}
		if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return "?"
}
