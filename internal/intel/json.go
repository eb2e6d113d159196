package intel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A restSearch reply, the deepest that is known, has its objects at depth 5.
const maxWrapperDepth = 16

// isJSON tells JSON from a list that starts with an IPv6 address in brackets.
func isJSON(head []byte) bool {
	head = bytes.TrimSpace(head)
	if len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	inside := bytes.TrimSpace(head[1:])
	return len(inside) == 0 || strings.IndexByte(`{}]"`, inside[0]) >= 0
}

// A record is a STIX object, or a MISP attribute or object. Their members' names do not clash.
type record struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
	stixMembers
	mispMembers
}

// A document is STIX or MISP JSON being read. Its wrappers (bundles, replies, events
// and lists) are streamed, so that only one record at a time is in memory.
type document struct {
	*list
	*json.Decoder
	input      *boundedReader
	recognised bool
}

func (l *list) readJSON(content io.Reader) error {
	bounded := &boundedReader{Reader: content}
	d := document{list: l, Decoder: json.NewDecoder(bounded), input: bounded}
	l.unit = "record"
	for d.More() {
		if err := d.readValue("", 0); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the JSON is cut short")
		} else if err != nil {
			return err
		}
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return err
	}
	if !d.recognised {
		return errors.New("this JSON holds no STIX object and no MISP event or attribute")
	}
	return nil
}

// readValue reads a wrapper, a lone record, or a list of either, which is the member with this name.
func (d *document) readValue(name string, depth int) error {
	if depth > maxWrapperDepth {
		return fmt.Errorf("the rest is refused: it is nested more than %d deep", maxWrapperDepth)
	}
	d.input.consumed = d.InputOffset()
	token, err := d.Token()
	switch {
	case err != nil, token == nil:
		return err
	case token == json.Delim('{'):
		err = d.readMembers(name == "Object", depth)
	case token != json.Delim('['):
		d.number++
		d.fail(fmt.Sprintf("%.80q stands where an object should", fmt.Sprint(token)))
		return nil
	default:
		for err == nil && d.More() {
			if name == "objects" || name == "Attribute" || name == "Object" {
				err = d.readRecord(d.Decode)
			} else {
				err = d.readValue("", depth+1)
			}
		}
	}
	if err == nil {
		_, err = d.Token() // the closing bracket
	}
	return err
}

// readMembers descends into what an object wraps, and takes the object for a record if it has a type.
func (d *document) readMembers(isMISPObject bool, depth int) error {
	members, size := map[string]json.RawMessage{}, 0
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		// A MISP object is kept whole, since it may say after its attributes that they are deleted.
		if name, _ := token.(string); !isMISPObject && slices.Contains([]string{"response", "Event", "objects", "Attribute", "Object"}, name) {
			d.recognised = true
			err = d.readValue(name, depth+1)
		} else {
			var value json.RawMessage
			err = d.Decode(&value)
			const memberOverhead = 64
			if members[name], size = value, size+len(name)+len(value)+memberOverhead; size > maxRecordSize {
				return errLongRecord
			}
		}
		if err != nil {
			return err
		}
	}
	if kind := string(members["type"]); !isMISPObject && (kind == "" || kind == `"bundle"`) {
		d.recognised = d.recognised || kind != ""
		return nil
	}
	d.recognised = true
	whole, err := json.Marshal(members)
	if err != nil {
		return err
	}
	return d.readRecord(func(r any) error { return json.Unmarshal(whole, r) })
}

// readRecord returns an error only if reading cannot go on.
func (d *document) readRecord(decode func(any) error) error {
	if d.set.store.full() || len(d.revoked) >= maxEntries {
		return errFull
	}
	d.input.consumed = d.InputOffset()
	var r record
	err := decode(&r)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	if err != nil && !isMismatch {
		return err
	}
	d.number++
	// A STIX id starts with its object's type, where MISP's is a number.
	id, _ := r.ID.(string)
	switch {
	case isMismatch:
		d.fail(fmt.Sprintf("%q cannot be a JSON %s", mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:], mismatch.Value))
	case strings.Contains(id, "--") || r.Pattern != "":
		d.addSTIX(id, &r)
	default:
		d.addMISP(&r)
	}
	return nil
}

// A value is an indicator's text as a feed gives it, with what the feed says of its type.
type value struct {
	text   string
	isPath bool
}

// fileName takes a name for a path, spaces and all, unless it is a bare word that any event might hold.
func fileName(name string) value {
	return value{name, strings.Contains(name, ".") && !strings.ContainsAny(name, "*?")}
}

// addAll adds all the values or, if one cannot be used, none.
func (l *list) addAll(values []value) error {
	for _, v := range values {
		if _, ok := l.parse(v.text, v.isPath); !ok {
			return notIndicator(v.text)
		}
	}
	for _, v := range values {
		if l.set.store.full() {
			return errFull
		}
		l.add(v.text, v.isPath)
	}
	return nil
}

func (l *list) leaveOutType(kind string) {
	l.leaveOut(fmt.Sprintf("of type %.40q, which Lymer does not search for", kind))
}
