//go:build !windows

package spill

import "os"

// TempFile returns a private file that vanishes when it is closed or the process dies.
func TempFile() (*os.File, error) {
	file, err := os.CreateTemp("", "lymer-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
