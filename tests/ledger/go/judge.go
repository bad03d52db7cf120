// Judges a ledger's checkpoints, proofs and tiles with the packages that Go's checksum database uses.
//
// It reads a list of cases as JSON, and prints for each a line: "ok", or why it is refused.
package main

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type Case struct {
	Kind     string // checkpoint, proof, consistency or tiles
	Vkey     string
	Text     string // a checkpoint, a tlog-proof, or a request to a witness
	Old      string // for consistency: the earlier checkpoint
	URL      string // for tiles: the ledger's address
	Indexes  []int64
	Replaced map[string][]byte // tiles to use in place of the server's, by path
}

func main() {
	var cases []Case
	if err := json.NewDecoder(os.Stdin).Decode(&cases); err != nil {
		log.Fatal(err)
	}
	for _, each := range cases {
		if err := each.judge(); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println("ok")
		}
	}
}

func (c Case) judge() error {
	switch c.Kind {
	case "checkpoint":
		_, err := c.open(c.Text)
		return err
	case "proof":
		return c.proof()
	case "consistency":
		return c.consistency()
	case "tiles":
		return c.tiles()
	}
	panic(c.Kind)
}

func (c Case) open(checkpoint string) (tlog.Tree, error) {
	verifier, err := note.NewVerifier(c.Vkey)
	if err != nil {
		return tlog.Tree{}, err
	}
	opened, err := note.Open([]byte(checkpoint), note.VerifierList(verifier))
	if err != nil {
		return tlog.Tree{}, err
	}
	rest, isOurs := strings.CutPrefix(opened.Text, verifier.Name()+"\n")
	if !isOurs {
		return tlog.Tree{}, errors.New("the origin is not the key's name")
	}
	return tlog.ParseTree([]byte("go.sum database tree\n" + rest)) // it knows only its own origin
}

// A proof and a request to a witness are both some lines of their own, hashes, an empty line and a checkpoint.
func (c Case) parts(prefixes ...string) (fields []string, path []tlog.Hash, tree tlog.Tree, err error) {
	head, checkpoint, _ := strings.Cut(c.Text, "\n\n")
	for number, line := range strings.Split(head, "\n") {
		if number < len(prefixes) {
			field, found := strings.CutPrefix(line, prefixes[number])
			if !found {
				return nil, nil, tree, fmt.Errorf("no line starts with %q", prefixes[number])
			}
			fields = append(fields, field)
			continue
		}
		hash, err := tlog.ParseHash(line)
		if err != nil {
			return nil, nil, tree, err
		}
		path = append(path, hash)
	}
	tree, err = c.open(checkpoint)
	return
}

func (c Case) proof() error {
	fields, path, tree, err := c.parts("c2sp.org/tlog-proof@v1", "extra ", "index ")
	if err != nil {
		return err
	}
	leaf, leafErr := base64.StdEncoding.DecodeString(fields[1])
	index, indexErr := strconv.ParseInt(fields[2], 10, 64)
	return errors.Join(leafErr, indexErr, tlog.CheckRecord(path, tree.N, tree.Hash, index, tlog.RecordHash(leaf)))
}

func (c Case) consistency() error {
	fields, path, tree, err := c.parts("old ")
	if err != nil {
		return err
	}
	old, err := c.open(c.Old)
	if err != nil {
		return err
	}
	if fields[0] != strconv.FormatInt(old.N, 10) {
		return errors.New("the old size is not the old checkpoint's")
	}
	return tlog.CheckTree(path, tree.N, tree.Hash, old.N, old.Hash)
}

// Makes a proof of each leaf from the tiles alone, and checks it.
func (c Case) tiles() error {
	tree, err := c.open(c.Text)
	if err != nil {
		return err
	}
	for _, index := range c.Indexes {
		leaf, err := c.leaf(index, tree.N)
		if err != nil {
			return err
		}
		path, err := tlog.ProveRecord(tree.N, index, tlog.TileHashReader(tree, c))
		if err != nil {
			return err
		}
		if err := tlog.CheckRecord(path, tree.N, tree.Hash, index, tlog.RecordHash(leaf)); err != nil {
			return err
		}
	}
	return nil
}

func (c Case) leaf(index, size int64) (leaf []byte, err error) {
	data, err := c.fetch(tlog.Tile{H: 8, L: -1, N: index / 256, W: int(min(256, size-index/256*256))})
	if err != nil {
		return nil, err
	}
	for range index%256 + 1 {
		end := 2 + int(binary.BigEndian.Uint16(data))
		leaf, data = data[2:end], data[end:]
	}
	return leaf, nil
}

// C2SP's paths are Go's without the height, and with "entries" for "data".
func (c Case) fetch(tile tlog.Tile) ([]byte, error) {
	path := strings.Replace(strings.TrimPrefix(tile.Path(), "tile/8/"), "data/", "entries/", 1)
	if data, found := c.Replaced[path]; found {
		return data, nil
	}
	answer, err := http.Get(c.URL + "/tile/" + path)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", path, answer.Status)
	}
	return io.ReadAll(answer.Body)
}

func (c Case) Height() int { return 8 }

func (c Case) SaveTiles([]tlog.Tile, [][]byte) {}

func (c Case) ReadTiles(tiles []tlog.Tile) (data [][]byte, err error) {
	data = make([][]byte, len(tiles))
	for number, tile := range tiles {
		if data[number], err = c.fetch(tile); err != nil {
			return nil, err
		}
	}
	return data, nil
}
