package evtx

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unicode/utf16"
)

// An xml writes a piece of binary XML. Names and templates are stored on first
// use and referred to by offset afterwards, as Windows does it.
type xml func(w *chunkWriter)

type chunkWriter struct {
	data       []byte
	offsets    map[string]int // of names
	templates  map[*template]int
	inTemplate bool
	starts     []int // of records
}

func (w *chunkWriter) put(values ...any) {
	for _, v := range values {
		w.data = append(w.data, pack(v)...)
	}
}

func (w *chunkWriter) write(pieces []xml) {
	for _, piece := range pieces {
		piece(w)
	}
}

// sized writes the size of what body writes, and then that.
func (w *chunkWriter) sized(body func()) {
	at := len(w.data)
	w.put(uint32(0))
	body()
	copy(w.data[at:], pack(uint32(len(w.data)-at-4)))
}

func (w *chunkWriter) name(name string) {
	if at, ok := w.offsets[name]; ok {
		w.put(uint32(at))
		return
	}
	w.offsets[name] = len(w.data) + 4
	w.put(uint32(w.offsets[name]), uint32(0), uint16(0), counted(name), uint16(0))
}

func pack(value any) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, value)
	if err != nil {
		panic(err)
	}
	return data
}

func wide(s string) []byte { return pack(utf16.Encode([]rune(s))) }

func counted(s string) []byte { return append(pack(uint16(len(wide(s))/2)), wide(s)...) }

func token(kind byte, rest ...any) xml {
	return func(w *chunkWriter) { w.put(kind); w.put(rest...) }
}

func text(s string) xml       { return token(tokenText, byte(typeString), counted(s)) }
func cdata(s string) xml      { return token(tokenCDATA, counted(s)) }
func character(c uint16) xml  { return token(tokenCharacter, c) }
func slot(number int) xml     { return token(tokenSlot, uint16(number), byte(typeString)) }
func optional(number int) xml { return token(tokenOptionalSlot, uint16(number), byte(typeString)) }
func xmlSlot(number int) xml  { return token(tokenOptionalSlot, uint16(number), byte(typeXML)) }

func named(kind byte, name string, rest ...xml) xml {
	return func(w *chunkWriter) { w.put(kind); w.name(name); w.write(rest) }
}

func entity(name string) xml             { return named(tokenEntity, name) }
func attr(name string, value ...xml) xml { return named(tokenAttribute, name, value...) }

func el(name string, content ...xml) xml { return elWith(name, nil, content...) }

func elWith(name string, attributes []xml, content ...xml) xml {
	return func(w *chunkWriter) {
		if w.put(byte(tokenElement)); attributes != nil {
			w.data[len(w.data)-1] |= flagMore
		}
		if w.inTemplate {
			w.put(uint16(0xffff))
		}
		w.sized(func() {
			if w.name(name); attributes != nil {
				w.sized(func() { w.write(attributes) })
			}
			if content == nil {
				w.put(byte(tokenCloseEmpty))
				return
			}
			w.put(byte(tokenContent))
			w.write(content)
			w.put(byte(tokenClose))
		})
	}
}

func data(name string, content ...xml) xml {
	return elWith("Data", []xml{attr("Name", text(name))}, content...)
}

func fragment(content ...xml) xml {
	return func(w *chunkWriter) {
		w.put([]byte(fragmentHeader))
		w.write(content)
		w.put(byte(tokenEnd))
	}
}

// A filling is a slot's value.
type filling struct {
	kind  byte
	write xml
}

func typed(kind byte, value any) filling {
	return filling{kind, func(w *chunkWriter) { w.put(value) }}
}

func str(s string) filling          { return typed(typeString, wide(s)) }
func null() filling                 { return typed(typeNull, []byte{}) }
func nested(content ...xml) filling { return filling{typeXML, fragment(content...)} }

// All templates are written with one GUID, which the reader must not trust.
type template struct{ root xml }

func (t *template) with(values ...filling) xml {
	return func(w *chunkWriter) {
		guid := []byte("0123456789abcdef")
		w.put(byte(tokenTemplate), byte(1), guid[:4])
		if at, ok := w.templates[t]; ok {
			w.put(uint32(at))
		} else {
			w.templates[t] = len(w.data) + 4
			w.put(uint32(w.templates[t]), uint32(0), guid)
			w.inTemplate = true
			w.sized(func() { fragment(t.root)(w) })
			w.inTemplate = false
		}
		w.put(uint32(len(values)))
		table := len(w.data)
		w.put(make([]byte, 4*len(values)))
		for i, v := range values {
			start := len(w.data)
			v.write(w)
			copy(w.data[table+4*i:], append(pack(uint16(len(w.data)-start)), v.kind))
		}
	}
}

func instance(root xml, values ...filling) xml { return (&template{root}).with(values...) }

// noon is 2024-03-01T12:00:00Z as a FILETIME.
const noon uint64 = (1709294400 + 11644473600) * 1e7

// newChunk numbers its records from first, and dates each one that many seconds after noon.
func newChunk(first uint64, records ...xml) *chunkWriter {
	w := &chunkWriter{data: make([]byte, chunkHeaderSize), offsets: map[string]int{}, templates: map[*template]int{}}
	number, lastAt := first, 0
	for _, record := range records {
		lastAt = len(w.data)
		w.starts = append(w.starts, lastAt)
		w.put([]byte(recordSignature), uint32(0), number, noon+number*1e7)
		fragment(record)(w)
		size := uint32(len(w.data) + 4 - lastAt)
		w.put(size)
		w.set(lastAt+4, size)
		number++
	}
	w.set(0, []byte(chunkSignature))
	w.set(8, []uint64{first, number - 1, first, number - 1})
	w.set(40, []uint32{fixedHeaderSize, uint32(lastAt), uint32(len(w.data))})
	w.put(make([]byte, chunkSize-len(w.data)))
	return w
}

func (w *chunkWriter) set(at int, value any) { copy(w.data[at:], pack(value)) }

// newFile writes no checksums.
func newFile(chunks ...*chunkWriter) []byte {
	w := chunkWriter{data: make([]byte, fileHeaderSize)}
	w.set(0, []byte(fileSignature))
	w.set(32, []uint16{fixedHeaderSize, 0, 1, 3, fileHeaderSize, uint16(len(chunks))})
	for _, chunk := range chunks {
		w.put(chunk.data)
	}
	return w.data
}

// processStarts returns records laid out as Windows does: one template for the
// System element, whose last value holds another for the payload.
func processStarts(first uint64, count int) []xml {
	system := &template{elWith("Event", []xml{attr("xmlns", text("http://schemas.microsoft.com/win/2004/08/events/event"))},
		el("System",
			elWith("Provider", []xml{attr("Name", optional(0)), attr("Guid", optional(1))}),
			elWith("EventID", []xml{attr("Qualifiers", optional(2))}, optional(3)),
			el("Level", optional(4)),
			el("Keywords", optional(5)),
			elWith("TimeCreated", []xml{attr("SystemTime", optional(6))}),
			el("EventRecordID", optional(7)),
			elWith("Execution", []xml{attr("ProcessID", optional(8))}),
			el("Channel", optional(9)),
			el("Computer", text("ws-1.example"))),
		xmlSlot(10))}
	payload := &template{el("EventData", data("Image", slot(0)), data("Command Line", slot(1)), data("LogonId", slot(2)))}
	records := make([]xml, count)
	for i := range records {
		serial := first + uint64(i)
		records[i] = system.with(str("Monitor"), null(), null(), typed(typeUint16, uint16(1)), typed(typeUint8, byte(4)),
			typed(typeHex64, uint64(1<<63)), typed(typeFileTime, noon+1234567), typed(typeUint64, serial),
			typed(typeUint32, uint32(812)), str("Monitor/Operational"),
			nested(payload.with(str(`C:\Windows\cmd.exe`), str(fmt.Sprint("cmd /c job ", serial)), typed(typeHex64, uint64(0x3e7)))))
	}
	return records
}

// processChunk holds count records whose numbers and EventRecordIDs start at first.
func processChunk(first uint64, count int) *chunkWriter {
	return newChunk(first, processStarts(first, count)...)
}

func repeat[T any](item T, count int) []T { return slices.Repeat([]T{item}, count) }
