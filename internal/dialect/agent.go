package dialect

import (
	"cmp"
	"slices"
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/json"
	"lymer/internal/source/lines"
	"lymer/internal/source/otlp"
)

// agentToolCall is Lymer's own category, for an LLM agent's use of a tool.
const agentToolCall = "agent_tool_call"

// An agent's tool calls are named as OpenTelemetry's GenAI conventions have it, or
// as OpenInference, Vercel's AI SDK and the coding agents do.
var (
	agentToolNames = keys("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "tool_name", "function_name")
	agentInputs    = []string{"gen_ai.tool.call.arguments", "ai.toolCall.args", "tool_input", "tool_parameters", "function_args", "arguments", "input.value"}
	agentOutputs   = []string{"gen_ai.tool.call.result", "ai.toolCall.result", "output.value", "output"}
	agentOperation = event.KeyOf("gen_ai.operation.name")
	agentDecision  = event.KeyOf("decision")
	agentEventName = keys("event.name", "eventName")
	agentSessions  = keys("gen_ai.conversation.id", "session.id", "conversation.id", "traceId")
	agentNames     = keys("gen_ai.agent.name", "service.name")
	agentSystem    = event.KeyOf("os.type")
	agentCommands  = keys("full_command", "command", "cmd", "commands", "bash_command", "script", "code", "input")

	agentTool        = event.NewName("ToolName", event.Derived)
	agentInput       = event.NewName("ToolInput", event.Derived)
	agentOutput      = event.NewName("ToolOutput", event.Derived)
	agentCommandLine = event.NewName("CommandLine", event.Derived)
	agentImage       = event.NewName("Image", event.Derived)
)

// agentTools takes a shell tool's command for a Linux process too, so that the rules for those see it.
func agentTools() product {
	reader := &agentReader{plain: json.NewPlain(), names: lines.NewNames(event.Payload)}
	meaningIn := func(categories ...string) meaning {
		return meaning{categories: categories, derive: reader.derive, describe: agentDescribe, keep: always}
	}
	return product{
		name:       "agent",
		syntaxes:   []string{otlp.Syntax},
		recognises: agentRecognise,
		hosts:      otelHosts,
		ids:        otelIDs,
		sigma:      "linux",
		sort: func(e *event.Event) string {
			if isShellTool(first(e, agentToolNames...)) && e.Get(agentSystem) != windows && !agentRefused(e) {
				return "shell"
			}
			return ""
		},
		meanings: map[string]meaning{"": meaningIn(agentToolCall), "shell": meaningIn(agentToolCall, "process_creation")},
	}
}

// agentRecognise passes over a model's turn that names a tool, and the leave given before a call.
func agentRecognise(e *event.Event) bool {
	operation := e.Get(agentOperation)
	return first(e, agentToolNames...) != "" && (operation == "" || operation == "execute_tool") &&
		(agentRefused(e) || !strings.HasSuffix(first(e, agentEventName...), "tool_decision"))
}

func agentRefused(e *event.Event) bool {
	decision := e.Get(agentDecision)
	return decision == "reject" || decision == "denied"
}

func isShellTool(name string) bool {
	return slices.ContainsFunc([]string{"bash", "shell", "terminal", "command", "exec", "cmd"}, func(word string) bool {
		for at := range len(name) - len(word) + 1 {
			// execute_sql is no shell, and neither is a tool for PowerShell.
			if rest := name[at+len(word):]; strings.EqualFold(name[at:at+len(word)], word) && !strings.HasPrefix(rest, "ut") &&
				!strings.EqualFold(name[max(at-len("power"), 0):at], "power") {
				return true
			}
		}
		return false
	})
}

type agentReader struct {
	plain  *json.Plain
	names  *lines.Names
	values event.Event // of the arguments or the result
	text   []byte
}

func (r *agentReader) derive(e *event.Event) {
	otelIdentify(e)
	tool := first(e, agentToolNames...)
	e.AddText(agentTool, tool)
	r.open(e, agentOutputs)
	addMember(e, agentOutput, r.join(e, 0))
	r.open(e, agentInputs)
	input := r.join(e, 0)
	addMember(e, agentInput, input)
	if !isShellTool(tool) {
		return
	}
	if at := slices.IndexFunc(agentCommands, func(key event.Key) bool { return r.values.Field(key) != nil }); at >= 0 {
		input = r.join(e, agentCommands[at])
	}
	addMember(e, agentCommandLine, input)
	agentAddPrograms(e, input)
}

// open puts in r.values what the first of these attributes holds, be that a map, JSON in a string or plain text.
func (r *agentReader) open(e *event.Event, attributes []string) {
	r.values.Reset()
	for _, attribute := range attributes {
		for i := range e.Fields {
			f := &e.Fields[i]
			member, within := strings.CutPrefix(f.Name.Text, attribute)
			if !within || member != "" && member[0] != '.' {
				continue
			}
			if text := e.Text(f); member != "" || !strings.HasPrefix(text, "{") || r.plain.AddFields(&r.values, text) != nil {
				r.values.AddText(r.names.Get(cmp.Or(strings.TrimPrefix(member, "."), "input")), text)
			}
		}
		if len(r.values.Fields) > 0 {
			return
		}
	}
}

// join returns, in e's memory and parted by spaces, the values with this key, or all for 0.
func (r *agentReader) join(e *event.Event, key event.Key) string {
	r.text = r.text[:0]
	for i := range r.values.Fields {
		if f := &r.values.Fields[i]; f.Name.Role != event.Container && (key == 0 || f.Name.Key == key) {
			r.text = append(f.AppendText(r.text), ' ')
		}
	}
	return e.Join(strings.TrimSpace(event.Borrow(r.text)))
}

// agentAddPrograms lists in Image the first word of each command in a line. Rules expect a path, so a bare name is put in /usr/bin.
func agentAddPrograms(e *event.Event, line string) {
	const most = 32
	count := 0
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("|;&\n(`", r) }) {
		for word := range strings.FieldsSeq(command) {
			word = strings.Trim(word, `"')`)
			if word == "" || word[0] == '-' || strings.Contains(word, "=") {
				continue
			}
			if strings.Contains(word, "/") {
				addMember(e, agentImage, word)
			} else {
				addMember(e, agentImage, e.Join("/usr/bin/", word))
			}
			if count++; count == most {
				return
			}
			if !slices.Contains([]string{"sudo", "env", "nohup", "sh", "bash", "zsh"}, event.BaseName(word)) {
				break
			}
		}
	}
}

func agentDescribe(e *event.Event, a *event.Activity) {
	a.Verb, a.Detail, a.Target = event.Called, e.Get(agentTool.Key), first(e, keyCommandLine, agentInput.Key)
	if agentRefused(e) {
		a.Verb = event.Denied
	}
	a.Client, a.Credential = first(e, agentNames...), first(e, agentSessions...)
	a.Account = cmp.Or(first(e, otelAccounts...), a.Client)
}
