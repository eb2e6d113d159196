package spill

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// TempFile returns a private file that vanishes when it is closed or the process dies.
func TempFile() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "lymer-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
