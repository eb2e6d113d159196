package correlate

import (
	"strings"

	"lymer/internal/event"
)

// This file names the parts that programs play on any system.

// program returns the file name of an image, in lower case.
func program(image string) string { return strings.ToLower(event.BaseName(image)) }

// hub reports whether a program starts or serves unrelated work, so that it passes no suspicion.
func hub(image string) bool { return windowsHub(image) || unixHub(image) }

// shell reports whether a program does whatever it is told, so that its children's deeds are its own.
func shell(image string) bool { return windowsShell(image) || unixShell(image) }

// stray reports whether a program lies where no installer puts one, and anyone may write.
func stray(image string) bool {
	if strings.HasPrefix(image, "/") {
		return unixStray(image)
	}
	return windowsStray(image)
}

// autostart reports whether a registry key or a path is one from which the system starts programs by itself.
func autostart(target string) bool {
	return containsAny(strings.ToLower(target), `\currentversion\run`, `\start menu\programs\startup\`, `\image file execution options\`,
		`\winlogon\shell`, `\winlogon\userinit`, "/etc/cron", "/var/spool/cron/", "/systemd/system/", "/authorized_keys", "/etc/ld.so.preload", "/etc/rc.local")
}

// webServer reports whether a program answers web requests.
func webServer(image string) bool {
	name := program(image)
	switch strings.TrimSuffix(name, ".exe") {
	case "w3wp", "httpd", "apache2", "nginx", "lighttpd", "caddy", "php-cgi", "uwsgi", "gunicorn":
		return true
	}
	return strings.HasPrefix(name, "php-fpm") || strings.HasPrefix(name, "tomcat")
}

// webAccount reports whether an account is one that only a web server uses.
func webAccount(user string) bool {
	switch user {
	case "www-data", "apache", "nginx", "httpd", "wwwrun", "www", "tomcat":
		return true
	}
	return strings.HasPrefix(user, `IIS APPPOOL\`)
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
