package auditd

import (
	"slices"
	"sync"
)

// architectures are x86-64, x86 and 64-bit Arm, as the arch field gives them.
var architectures = [...]string{"c000003e", "40000003", "c00000b7"}

// syscalls are the calls that rules and activities ask about, with their number on each architecture.
var syscalls = [...]struct {
	name    string
	numbers [len(architectures)]string
}{
	{"execve", [...]string{"59", "11", "221"}},
	{"execveat", [...]string{"322", "358", "281"}},
	{"open", [...]string{"2", "5", ""}},
	{"openat", [...]string{"257", "295", "56"}},
	{"openat2", [...]string{"437", "437", "437"}},
	{"creat", [...]string{"85", "8", ""}},
	{"truncate", [...]string{"76", "92", "45"}},
	{"ftruncate", [...]string{"77", "93", "46"}},
	{"rename", [...]string{"82", "38", ""}},
	{"renameat", [...]string{"264", "302", "38"}},
	{"renameat2", [...]string{"316", "353", "276"}},
	{"link", [...]string{"86", "9", ""}},
	{"linkat", [...]string{"265", "303", "37"}},
	{"symlink", [...]string{"88", "83", ""}},
	{"symlinkat", [...]string{"266", "304", "36"}},
	{"unlink", [...]string{"87", "10", ""}},
	{"unlinkat", [...]string{"263", "301", "35"}},
	{"mkdir", [...]string{"83", "39", ""}},
	{"mkdirat", [...]string{"258", "296", "34"}},
	{"rmdir", [...]string{"84", "40", ""}},
	{"mknod", [...]string{"133", "14", ""}},
	{"mknodat", [...]string{"259", "297", "33"}},
	{"chmod", [...]string{"90", "15", ""}},
	{"fchmod", [...]string{"91", "94", "52"}},
	{"fchmodat", [...]string{"268", "306", "53"}},
	{"chown", [...]string{"92", "182", ""}},
	{"fchown", [...]string{"93", "95", "55"}},
	{"lchown", [...]string{"94", "16", ""}},
	{"fchownat", [...]string{"260", "298", "54"}},
	{"setxattr", [...]string{"188", "226", "5"}},
	{"lsetxattr", [...]string{"189", "227", "6"}},
	{"fsetxattr", [...]string{"190", "228", "7"}},
	{"utimensat", [...]string{"280", "320", "88"}},
	{"socket", [...]string{"41", "359", "198"}},
	{"connect", [...]string{"42", "362", "203"}},
	{"accept", [...]string{"43", "", "202"}},
	{"accept4", [...]string{"288", "364", "242"}},
	{"bind", [...]string{"49", "361", "200"}},
	{"listen", [...]string{"50", "363", "201"}},
	{"sendto", [...]string{"44", "369", "206"}},
	{"ptrace", [...]string{"101", "26", "117"}},
	{"process_vm_writev", [...]string{"311", "348", "271"}},
	{"kill", [...]string{"62", "37", "129"}},
	{"memfd_create", [...]string{"319", "356", "279"}},
	{"init_module", [...]string{"175", "128", "105"}},
	{"finit_module", [...]string{"313", "350", "273"}},
	{"delete_module", [...]string{"176", "129", "106"}},
	{"bpf", [...]string{"321", "357", "280"}},
	{"mount", [...]string{"165", "21", "40"}},
	{"umount2", [...]string{"166", "52", "39"}},
	{"chroot", [...]string{"161", "61", "51"}},
	{"pivot_root", [...]string{"155", "217", "41"}},
	{"setns", [...]string{"308", "346", "268"}},
	{"unshare", [...]string{"272", "310", "97"}},
	{"setuid", [...]string{"105", "23", "146"}},
	{"setgid", [...]string{"106", "46", "144"}},
	{"setreuid", [...]string{"113", "70", "145"}},
	{"setresuid", [...]string{"117", "164", "147"}},
	{"capset", [...]string{"126", "185", "91"}},
	{"personality", [...]string{"135", "136", "92"}},
	{"syslog", [...]string{"103", "103", "116"}},
	{"sysinfo", [...]string{"99", "116", "179"}},
	{"splice", [...]string{"275", "313", "76"}},
}

var syscallNames = sync.OnceValue(func() (names [len(architectures)]map[string]string) {
	for arch := range names {
		names[arch] = map[string]string{}
		for _, call := range syscalls {
			names[arch][call.numbers[arch]] = call.name
		}
		delete(names[arch], "")
	}
	return names
})

// syscallName returns "" for a call that is not listed.
func syscallName(arch, number string) string {
	at := slices.Index(architectures[:], arch)
	if at < 0 {
		return ""
	}
	return syscallNames()[at][number]
}

func isExec(arch, call string) bool {
	name := syscallName(arch, call)
	return name == "execve" || name == "execveat" || call == "execve" || call == "execveat"
}
