package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// LoadFS is [Load] for files and folders in fsys, such as an [embed.FS]. Like
// [fs.WalkDir] it follows no link to a folder, and "-" is a name like any other.
func LoadFS(fsys fs.FS, opts Options, paths ...string) (*Set, error) {
	l := newLoader(opts)
	if fsys == nil {
		return l.set, errors.New("the file system is nil")
	}
	l.files, l.opts.Kustomize = virtualFiles{fsys}, nil
	for _, name := range paths {
		l.loadNamed(path.Clean(name))
	}
	return l.finish(strings.Join(paths, ", "))
}

// fileSystem is where a loader finds files.
type fileSystem interface {
	fs.FS
	join(folder, name string) string
	// resolve returns one name for a folder, whichever links lead to it.
	resolve(folder string) (string, error)
	followsLinks() bool
}

// hostFiles takes the operating system's paths, which os.DirFS does not.
type hostFiles struct{}

func (hostFiles) Open(name string) (fs.File, error)     { return os.Open(name) }
func (hostFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
func (hostFiles) join(folder, name string) string       { return filepath.Join(folder, name) }
func (hostFiles) followsLinks() bool                    { return true }

func (hostFiles) resolve(folder string) (string, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// virtualFiles cannot tell where a link leads, so following one could loop.
type virtualFiles struct{ fs.FS }

func (v virtualFiles) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(v.FS, name) }
func (v virtualFiles) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(v.FS, name) }
func (virtualFiles) join(folder, name string) string              { return path.Join(folder, name) }
func (virtualFiles) resolve(folder string) (string, error)        { return folder, nil }
func (virtualFiles) followsLinks() bool                           { return false }
