package manifest

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
)

const stdinName = "<stdin>"

// loadPath reads a path that the caller named, and returns what messages call it.
func (l *loader) loadPath(path string) string {
	if path == "-" {
		l.loadStream(source{name: stdinName}, cmp.Or[io.Reader](l.opts.Stdin, os.Stdin), 0)
		return stdinName
	}
	l.loadNamed(path)
	return path
}

func (l *loader) loadNamed(path string) {
	switch info, err := fs.Stat(l.files, path); {
	case err != nil:
		l.failFile(path, err)
	case info.IsDir():
		l.loadFolder(path, map[string]bool{})
	case l.isSchemaFile(path):
		l.schemas.addFile(path)
	default:
		l.loadFile(sourceOf(path, false), info)
	}
	l.buildKustomizations()
}

// loadFolder follows symbolic links, and reads each folder once however many lead to it.
func (l *loader) loadFolder(folder string, visited map[string]bool) {
	resolved, err := l.files.resolve(folder)
	if err != nil {
		l.failFile(folder, err)
		return
	}
	if visited[resolved] {
		l.skip(folder, "this folder was already read under another name")
		return
	}
	visited[resolved] = true
	if slices.ContainsFunc(kustomizationNames, func(name string) bool { return l.isKustomization(l.files.join(folder, name)) }) {
		l.kustomizations = append(l.kustomizations, folder)
		return
	}
	entries, err := fs.ReadDir(l.files, folder)
	if err != nil {
		l.failFile(folder, err)
	}
	for _, entry := range entries {
		l.loadEntry(l.files.join(folder, entry.Name()), entry.Type()&fs.ModeSymlink != 0, visited)
	}
}

func (l *loader) loadEntry(path string, isLink bool, visited map[string]bool) {
	if strings.HasPrefix(filepath.Base(path), ".") {
		l.skip(path, "it is hidden")
		return
	}
	src := sourceOf(path, true)
	wanted := src.kubectlDiff || hasManifestExtension(path)
	switch info, err := fs.Stat(l.files, path); {
	case err != nil && (wanted || errors.Is(err, fs.ErrPermission)):
		l.failFile(path, err)
	case err != nil:
		l.skip(path, "it is a link that leads nowhere")
	case info.IsDir() && isLink && !l.files.followsLinks():
		l.skip(path, "it is a link to a folder")
	case info.IsDir():
		l.loadFolder(path, visited)
	case !info.Mode().IsRegular(): // opening a pipe could wait for ever
		l.skip(path, "it is not a regular file")
	case l.isSchemaFile(path):
		l.schemas.addFile(path)
	case wanted, filepath.Ext(path) == "" && l.startsLikeManifest(path):
		l.loadFile(src, info)
	default:
		l.skip(path, "its name does not end in .yaml, .yml or .json")
	}
}

func (l *loader) loadFile(src source, info fs.FileInfo) {
	file, err := l.files.Open(src.name)
	if err != nil {
		l.failFile(src.name, err)
		return
	}
	defer file.Close() //nolint:errcheck // it is only read
	l.loadStream(src, file, info.Size())
}

func (l *loader) startsLikeManifest(path string) bool {
	key := l.firstKey(path)
	return key == "apiVersion" || key == "kind"
}

// firstKey returns "kind" for a file that it cannot open, so that reading reports why.
func (l *loader) firstKey(path string) string {
	file, err := l.files.Open(path)
	if err != nil {
		return "kind"
	}
	defer file.Close() //nolint:errcheck // it is only read
	scanner := bufio.NewScanner(io.LimitReader(file, 32<<10))
	for scanner.Scan() {
		line := strings.TrimLeft(scanner.Text(), "\ufeff-{\" \t")
		if line != "" && line[0] != '#' {
			key, _, _ := strings.Cut(line, ":")
			return strings.TrimSuffix(key, `"`)
		}
	}
	return ""
}

func (l *loader) skip(path, why string) { l.note(diff.Position{File: path}, "skipped: "+why) }

func (l *loader) failFile(path string, err error) {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err // the position names the file
	}
	l.fail(diff.Position{File: path}, err)
}
