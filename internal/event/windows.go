package event

// The names of a Windows event's System element, as Sigma spells them. Every
// reader of Windows events uses these, so that a rule sees one shape.
var (
	ProviderName     = NewName("Provider_Name", Header)
	EventID          = NewName("EventID", Header)
	TimeCreated      = NewName("TimeCreated_SystemTime", Header)
	EventRecordID    = NewName("EventRecordID", Header)
	Channel          = NewName("Channel", Header)
	Computer         = NewName("Computer", Header)
	SecurityUserID   = NewName("Security_UserID", Header)
	ExecutionProcess = NewName("Execution_ProcessID", Header)
	UnnamedData      = NewName("Data", Payload) // unnamed Data elements, joined by newlines
	RenderedMessage  = NewName("Message", Envelope)
)
