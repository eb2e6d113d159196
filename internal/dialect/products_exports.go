package dialect

import "slices"

// exportProducts are the tables that hold Windows events, or what Defender saw on a device.
func exportProducts() []product {
	return slices.Concat([]product{splunkResult()}, exportedEvents(), deviceProducts())
}
