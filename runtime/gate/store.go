package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Dir is a Store that keeps one JSON file for each scenario in a folder. A
// baseline that has been expired counts as absent.
type Dir string

var slashes = strings.NewReplacer("/", "_", `\`, "_")

func baselineName(scenarioID string) string { return slashes.Replace(scenarioID) + ".json" }

// Path is the file of a scenario's baseline.
func (d Dir) Path(scenarioID string) string {
	return filepath.Join(string(d), baselineName(scenarioID))
}

// Load implements Store.
func (d Dir) Load(_ context.Context, scenarioID string) (*Baseline, error) {
	b, err := loadBaseline(d.Path(scenarioID), scenarioID)
	if err != nil {
		return nil, err
	}
	if life, err := d.lifecycle(scenarioID); err != nil {
		return nil, err
	} else if life.is("expired") {
		return nil, ErrNoBaseline
	}
	return b, nil
}

// Save implements Store. A new baseline is a draft, whatever became of the last one.
func (d Dir) Save(_ context.Context, b *Baseline) error {
	life, err := d.lifecycle(b.ScenarioID)
	if err != nil {
		return err
	}
	// In this order, a crash neither revives an expired baseline nor leaves a new one approved.
	if life.is("approved") {
		if err := d.makeDraft(b.ScenarioID, life); err != nil {
			return err
		}
	}
	if err := saveBaseline(d.Path(b.ScenarioID), b); err != nil || !life.is("expired") {
		return err
	}
	return d.makeDraft(b.ScenarioID, life)
}

// lifecycle is the file beside a baseline that ContractOps keeps its state in.
// Its other keys pass through untouched.
type lifecycle map[string]json.RawMessage

func (l lifecycle) is(state string) bool { return string(l["state"]) == `"`+state+`"` }

func (d Dir) lifecycleFile(scenarioID string) string { return d.Path(scenarioID + "__lifecycle") }

func (d Dir) lifecycle(scenarioID string) (lifecycle, error) {
	var life lifecycle
	path := d.lifecycleFile(scenarioID)
	data, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return life, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &life)
	}
	if err == nil && !life.is("draft") && !life.is("approved") && !life.is("expired") {
		err = errors.New("its state is not draft, approved or expired")
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w; restore it", path, err)
	}
	return life, nil
}

func (d Dir) makeDraft(scenarioID string, life lifecycle) error {
	life["state"] = json.RawMessage(`"draft"`)
	data, err := json.MarshalIndent(life, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(d.lifecycleFile(scenarioID), data)
}

// File is a Store of one baseline, which is used even if it has been expired.
// If the file is absent, Load looks in its folder as Dir does.
type File string

// Load implements Store.
func (f File) Load(ctx context.Context, scenarioID string) (*Baseline, error) {
	b, err := loadBaseline(string(f), "")
	if errors.Is(err, ErrNoBaseline) {
		return Dir(filepath.Dir(string(f))).Load(ctx, scenarioID)
	}
	return b, err
}

// Save implements Store.
func (f File) Save(_ context.Context, b *Baseline) error { return saveBaseline(string(f), b) }

// loadBaseline reads a file, which must be that of scenarioID unless that is empty.
func loadBaseline(path, scenarioID string) (*Baseline, error) {
	data, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoBaseline
	} else if err != nil {
		return nil, fmt.Errorf("reading a baseline: %w", err)
	}
	b, err := decodeBaseline(data, scenarioID)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s cannot be used: %w; restore it or save a new one", path, err)
	}
	return b, nil
}

func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

func saveBaseline(path string, b *Baseline) error {
	data, err := encodeBaseline(b)
	if err != nil {
		return err
	}
	return replaceFile(path, data)
}

func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	_, missing := os.Stat(path)
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil || missing == nil {
		return err
	}
	return os.Chmod(path, 0o644) // a new file starts as a private temporary one
}
