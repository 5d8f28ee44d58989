package difftest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const updateVariable = "LIVEDIFF_UPDATE"

var (
	errHoldsSecret = errors.New("the file holds a secret value, which must not be checked in")
	// Earlier releases wrote such files, so they pass.
	errHoldsCredential = errors.New("the file is right, but holds what looks like a credential; an update masks it")
)

// subject is what a test produced, ready to be compared and written.
type subject interface {
	// differences lists how the subject differs from a golden file's content.
	differences(path string, golden []byte) ([]string, error)
	encode() ([]byte, error)
}

func check(t testing.TB, path string, got subject, mayUpdate bool) {
	t.Helper()
	update, err := updateRequested()
	if err != nil {
		t.Errorf("%s: %v", path, err)
		return
	}
	switch err := compareFile(path, got); {
	case err == nil:
	case errors.Is(err, errHoldsCredential) && (!update || !mayUpdate):
		t.Logf("%s: %v", path, err)
	case !mayUpdate:
		t.Errorf("%s: %v", path, err)
	case !update:
		t.Errorf("%s: %v\nTo accept what the test produced, run it with %s=1.", path, err, updateVariable)
	default:
		if err := write(path, got); err != nil {
			t.Errorf("%s: cannot update: %v", path, err)
			return
		}
		t.Logf("%s: updated", path)
	}
}

func updateRequested() (bool, error) {
	if f := flag.Lookup("update"); f != nil && f.Value.String() == "true" {
		return true, nil
	}
	value := os.Getenv(updateVariable)
	update, err := strconv.ParseBool(value)
	if err != nil && value != "" {
		return false, fmt.Errorf("%s is %q: use 1 or 0", updateVariable, value)
	}
	return update, nil
}

func compareFile(path string, got subject) error {
	golden, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return errors.New("the golden file does not exist")
	} else if err != nil {
		return err
	}
	return compareText(path, golden, got)
}

func compareText(path string, golden []byte, got subject) error {
	differences, err := got.differences(path, golden)
	if err != nil || len(differences) == 0 {
		return err
	}
	return fmt.Errorf("the test's result differs from the golden file:\n  %s", strings.Join(differences, "\n  "))
}

// write refuses a file that the next run would fail on.
func write(path string, got subject) error {
	golden, err := got.encode()
	if err != nil {
		return err
	}
	if err := compareText(path, golden, got); err != nil {
		return fmt.Errorf("it would not read back the same: %w", err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, golden, 0o644)
}
