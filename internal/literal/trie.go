package literal

import (
	"bytes"
	"slices"
	"strings"
)

// A Trie finds the words that a folded text starts with, ends with or equals.
type Trie struct {
	nodes    []trieNode
	labels   []byte // labels[i] leads to nodes[i]
	backward bool
}

type trieNode struct {
	first, end int32   // the children are nodes[first:end]
	run        string  // what must follow the label before anything branches
	part       []int32 // marked when the text reaches this node
	whole      []int32 // marked when the text ends here
}

type trieWord struct {
	Word
	whole bool
}

// NewPrefixTrie finds prefixes, and words that equal the whole text.
func NewPrefixTrie(prefixes, wholes []Word) *Trie {
	words := make([]trieWord, 0, len(prefixes)+len(wholes))
	for _, word := range prefixes {
		words = append(words, trieWord{word, false})
	}
	for _, word := range wholes {
		words = append(words, trieWord{word, true})
	}
	return newTrie(words, false)
}

// NewSuffixTrie finds suffixes.
func NewSuffixTrie(suffixes []Word) *Trie {
	words := make([]trieWord, len(suffixes))
	for i, word := range suffixes {
		words[i].Word = Word{reversed(word.Text), word.IDs}
	}
	return newTrie(words, true)
}

func reversed(text string) string {
	b := []byte(text)
	slices.Reverse(b)
	return string(b)
}

func newTrie(words []trieWord, backward bool) *Trie {
	slices.SortFunc(words, func(a, b trieWord) int { return strings.Compare(a.Text, b.Text) })
	t := &Trie{nodes: make([]trieNode, 1), labels: make([]byte, 1), backward: backward}
	if len(words) > 0 {
		t.fill(0, words, 0)
	}
	return t
}

// fill builds a node from sorted words that agree in their first depth bytes.
func (t *Trie) fill(at int, words []trieWord, depth int) {
	first, last := words[0].Text, words[len(words)-1].Text
	shared := depth
	for shared < len(first) && first[shared] == last[shared] {
		shared++
	}
	node := trieNode{run: first[depth:shared], first: int32(len(t.nodes))}
	if t.backward {
		node.run = reversed(node.run)
	}
	for ; len(words) > 0 && len(words[0].Text) == shared; words = words[1:] {
		if words[0].whole {
			node.whole = append(node.whole, words[0].IDs...)
		} else {
			node.part = append(node.part, words[0].IDs...)
		}
	}
	var groups [][]trieWord
	for len(words) > 0 {
		label, size := words[0].Text[shared], 1
		for size < len(words) && words[size].Text[shared] == label {
			size++
		}
		groups, words = append(groups, words[:size]), words[size:]
		t.nodes, t.labels = append(t.nodes, trieNode{}), append(t.labels, label)
	}
	node.end = int32(len(t.nodes))
	t.nodes[at] = node
	for i, group := range groups {
		t.fill(int(node.first)+i, group, shared+1)
	}
}

// Scan marks the ids of the words found.
func (t *Trie) Scan(text string, marks *Marks) {
	for node := &t.nodes[0]; ; {
		var ok bool
		if t.backward {
			text, ok = strings.CutSuffix(text, node.run)
		} else {
			text, ok = strings.CutPrefix(text, node.run)
		}
		if !ok {
			return
		}
		marks.Add(node.part...)
		if text == "" {
			marks.Add(node.whole...)
			return
		}
		var label byte
		if t.backward {
			label, text = text[len(text)-1], text[:len(text)-1]
		} else {
			label, text = text[0], text[1:]
		}
		child := bytes.IndexByte(t.labels[node.first:node.end], label)
		if child < 0 {
			return
		}
		node = &t.nodes[int(node.first)+child]
	}
}
