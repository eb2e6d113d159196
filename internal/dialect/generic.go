package dialect

// Generic is the channel of events whose product Lymer does not know.
const Generic = "generic"

func generic() product {
	return product{
		name: Generic,
		times: keys("@timestamp", "timestamp", "time", "ts", "datetime", "date", "TimeGenerated", "_time", "eventTime",
			"Date and Time", "TimeCreated", "Time (UTC)", "TimeGenerated [UTC]", "Timestamp (UTC)"),
		hosts: keys("host", "hostname", "host.name", "computer"),
	}
}
