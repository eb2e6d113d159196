package auditd

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"lymer/internal/event"
	"lymer/internal/source/sourcetest"
)

// logOf expands lines of the form "TYPE SERIAL BODY".
func logOf(records ...string) string {
	var log strings.Builder
	for _, r := range records {
		parts := strings.SplitN(r, " ", 3)
		fmt.Fprintf(&log, "type=%s msg=audit(1772442847.120:%s): %s\n", parts[0], parts[1], parts[2])
	}
	return log.String()
}

const interpreted = `----
type=PROCTITLE msg=audit(03/02/2026 09:14:07.120:7) : proctitle=sh -c echo a=b
type=PATH msg=audit(03/02/2026 09:14:07.120:7) : item=0 name=/tmp/my sh inode=3
type=EXECVE msg=audit(03/02/2026 09:14:07.120:7) : argc=3 a0=sh a1=CAFE a2=echo a=b
type=SYSCALL msg=audit(03/02/2026 09:14:07.120:7) : syscall=execve uid=ana exe=/tmp/my sh key=(null)
`

func samples() []sourcetest.Case {
	return []sourcetest.Case{
		{
			Name: "interleaved, with serials that roll over",
			Log:  logOf(`SYSCALL 4294967295 pid=1`, `SYSCALL 0 pid=2`, `CWD 0 cwd="/b"`, `CWD 4294967295 cwd="/a"`),
			Want: "type=SYSCALL|pid=1|type=CWD|cwd=/a\ntype=SYSCALL|pid=2|type=CWD|cwd=/b",
		},
		{
			Name: "hex, and words that only look like it",
			Log:  logOf(`EXECVE 1 argc=3 a0="CAFE" a1=612062 a2=""`, `PROCTITLE 2 proctitle=6C73002D6C`),
			Want: "type=EXECVE|cmdline=CAFE a b \ntype=PROCTITLE|proctitle=ls -l",
		},
		{
			Name: "argument in pieces",
			Log:  logOf(`EXECVE 1 argc=3 a0="echo" a1_len=8 a1[0]=6162`, `EXECVE 1  a1[1]=6364 a2="e"`),
			Want: "type=EXECVE|cmdline=echo abcd e",
		},
		{
			Name: "enriched",
			Log:  logOf("SYSCALL 1 arch=c000003e syscall=59 auid=4294967295 uid=7 key=\"k\"\x1dSYSCALL=execve AUID=\"unset\" UID=\"ana\""),
			Want: "type=SYSCALL|syscall=59|auid=4294967295|uid=7|key=k|syscall=execve|uid=ana",
		},
		{
			Name: "socket addresses",
			Log:  logOf(`SOCKADDR 1 saddr=020001BBCB0071090000000000000000`, `SOCKADDR 2 saddr=0A0000160000000020010DB800000000000000000000000100000000`, `SOCKADDR 3 saddr=01002F61`),
			Want: "type=SOCKADDR|laddr=203.0.113.9|lport=443\ntype=SOCKADDR|laddr=2001:db8::1|lport=22\ntype=SOCKADDR",
		},
		{
			Name: "a program's message",
			Log:  logOf(`ADD_USER 1 pid=3 msg='op=adding user to group acct="bo" exe="/sbin/usermod" res=success'`),
			Want: "type=ADD_USER|pid=3|op=adding user to group|acct=bo|exe=/sbin/usermod|res=success",
		},
		{
			Name: "parent from an earlier event",
			Log: logOf(`SYSCALL 1 arch=c00000b7 syscall=221 ppid=1 pid=2 exe="/bin/sh"`, `EXECVE 1 argc=2 a0="sh" a1=612062`,
				`SYSCALL 2 arch=c00000b7 syscall=221 ppid=2 pid=3`, `SYSTEM_BOOT 3 pid=1`, `SYSCALL 4 syscall=execve ppid=2 pid=4`),
			Want: "type=SYSCALL|syscall=execve|syscall=221|ppid=1|pid=2|exe=/bin/sh|type=EXECVE|cmdline=sh a b\n" +
				"type=SYSCALL|syscall=execve|syscall=221|ppid=2|pid=3|parent_exe=/bin/sh|parent_cmdline=sh a b\n" +
				"type=SYSTEM_BOOT|pid=1\ntype=SYSCALL|syscall=execve|ppid=2|pid=4",
		},
		{
			Name: "name from a logon, and not from sudo",
			Log: logOf(`USER_START 1 auid=7 msg='acct="root" exe="/bin/sudo" '`, `USER_START 2 auid=7 msg='acct="ana" exe="/sbin/sshd" '`,
				`USER_CMD 3 uid=7`),
			Want: "type=USER_START|auid=7|acct=root|exe=/bin/sudo\ntype=USER_START|auid=7|acct=ana|exe=/sbin/sshd|auid=ana\ntype=USER_CMD|uid=7|uid=ana",
		},
		{
			Name: "two nodes with one stamp",
			Log:  "node=a " + logOf(`CWD 1 cwd="/"`) + "node=b " + logOf(`CWD 1 cwd="/"`),
			Want: "type=CWD|cwd=/\ntype=CWD|cwd=/",
		},
		{
			Name: "repeat and odd line",
			Log:  logOf(`CWD 1 cwd="/"`) + "noise\n" + logOf(`CWD 1 cwd="/"`),
			Want: "type=CWD|cwd=/\ntype=CWD|cwd=/\nproblem at line 2",
		},
		{Name: "ausearch", Log: "----\ntime->Mon Mar  2 09:14:07 2026\n" + logOf(`CWD 1 cwd="/"`), Want: "type=CWD|cwd=/"},
		{
			Name: "ausearch -i", Log: interpreted,
			Want: "type=PROCTITLE|type=PATH|name=/tmp/my sh|type=EXECVE|type=SYSCALL|syscall=execve|uid=ana|exe=/tmp/my sh|key=(null)|cmdline=sh CAFE echo a=b",
		},
		{
			Name: "auoms",
			Log:  `type=AUOMS_EXECVE audit(1772442847.120:7): syscall=execve cmdline="sh -c "a" pid=9" redactors= containerid=`,
			Want: `type=AUOMS_EXECVE|type=SYSCALL|syscall=execve|type=EXECVE|cmdline=sh -c "a" pid=9`,
		},
	}
}

func TestFormat(t *testing.T) { sourcetest.Check(t, Format{}, samples()...) }

func TestTimeAndHost(t *testing.T) {
	for log, want := range map[string]string{
		"node=web " + logOf(`CWD 1 cwd="/"`): "2026-03-02T09:14:07.12Z web",
		interpreted:                          "2026-03-02T08:14:07.12Z ",
	} {
		got := ""
		sourcetest.Read(t, Format{}, log, func(e *event.Event) { got = e.Time.Format(time.RFC3339Nano) + " " + e.Host })
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEventsAreWholeAcrossBatches(t *testing.T) {
	const events = 10_000
	random := rand.New(rand.NewPCG(3, 4))
	var records []string
	late := map[int][]string{}
	for n := range events + window {
		if n < events {
			records = append(records, fmt.Sprintf("SYSCALL %d pid=%d", n, n))
			due := n + random.IntN(window-1)
			late[due] = append(late[due], fmt.Sprintf(`CWD %d cwd="/%d"`, n, n))
		}
		records = append(records, late[n]...)
	}
	count := 0
	sourcetest.Read(t, Format{}, logOf(records...), func(e *event.Event) {
		if pid, cwd := e.Get(event.KeyOf("pid")), e.Get(event.KeyOf("cwd")); pid != fmt.Sprint(count) || cwd != "/"+pid {
			t.Fatalf("event %d has pid %s and cwd %s", count, pid, cwd)
		}
		count++
	})
	if count != events {
		t.Errorf("got %d events", count)
	}
}

func TestRecordBeyondTheWindowIsAnEventOfItsOwn(t *testing.T) {
	var records []string
	for n := range window + 1 {
		records = append(records, fmt.Sprintf("SYSCALL %d pid=1", n))
	}
	count := 0
	sourcetest.Read(t, Format{}, logOf(append(records, `CWD 0 cwd="/"`)...), func(*event.Event) { count++ })
	if count != window+2 {
		t.Errorf("got %d events", count)
	}
}

func TestManyArgumentsAreAllInTheCommandLine(t *testing.T) {
	records := []string{"SYSCALL 1 a1=7ffd"}
	for n := range 5000 {
		records = append(records, fmt.Sprintf(`EXECVE 1 a%d="x"`, n))
	}
	var command, second string
	sourcetest.Read(t, Format{}, logOf(records...), func(e *event.Event) {
		command, second = strings.Clone(e.Get(event.KeyOf("cmdline"))), strings.Clone(e.Get(event.KeyOf("a1")))
	})
	if strings.Count(command, "x") != 5000 || second != "x" {
		t.Errorf("got %d arguments, and a1=%s", strings.Count(command, "x"), second)
	}
}

func FuzzFormat(f *testing.F) { sourcetest.Fuzz(f, Format{}, samples()...) }

func BenchmarkFormat(b *testing.B) {
	sourcetest.Benchmark(b, Format{}, logOf(
		`SYSCALL 1 arch=c000003e syscall=59 success=yes exit=0 a0=55 a1=56 a2=57 a3=8 items=1 ppid=2 pid=3 auid=1000 uid=0 gid=0 euid=0 tty=pts0 ses=4 comm="ls" exe="/bin/ls" key=(null)`,
		`EXECVE 1 argc=2 a0="ls" a1="-l"`, `CWD 1 cwd="/root"`,
		`PATH 1 item=0 name="/bin/ls" inode=31 dev=08:01 mode=0100755 ouid=0 ogid=0 rdev=00:00 nametype=NORMAL`, `PROCTITLE 1 proctitle=6C73002D6C`,
	), func(*event.Event) {})
}
