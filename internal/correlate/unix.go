package correlate

import "strings"

// This file holds what correlation knows about Linux and its kin.

func unixHub(image string) bool {
	name := program(image)
	switch name {
	case "systemd", "systemd-executor", "init", "sshd", "sshd-session", "cron", "crond", "anacron", "atd", "login", "agetty",
		"dbus-daemon", "dbus-broker", "gnome-shell", "gnome-terminal-server", "konsole", "supervisord",
		"dockerd", "containerd", "runc", "crun", "conmon", "crio", "kubelet", "snapd":
		return !stray(image)
	}
	return strings.HasPrefix(name, "containerd-shim") && !stray(image)
}

func unixShell(image string) bool {
	switch strings.TrimRight(program(image), "0123456789.") {
	case "sh", "bash", "dash", "ash", "zsh", "ksh", "fish", "busybox", "python", "perl", "ruby", "php",
		"sudo", "su", "doas", "pkexec", "env", "nohup", "setsid", "xargs", "script", "nsenter", "chroot", "nc", "ncat", "socat":
		return true
	}
	return false
}

func unixStray(path string) bool {
	for _, open := range []string{"/tmp/", "/var/tmp/", "/dev/", "/run/", "/home/", "/root/", "/var/www/", "/memfd:"} {
		if strings.HasPrefix(path, open) {
			return true
		}
	}
	return false
}

// packageManager reports whether a program runs the scripts of the packages that it installs.
func packageManager(image string) bool {
	switch program(image) {
	case "dpkg", "apt", "apt-get", "unattended-upgrade", "rpm", "yum", "dnf", "zypper", "apk", "cloud-init":
		return !stray(image)
	}
	return false
}

// unixLocal reports whether every machine has an account of its own by this name, or the name is only a number.
func unixLocal(user string) bool {
	return user == "root" || user == "nobody" || webAccount(user) || strings.Trim(user, "0123456789") == ""
}
