package dialect

func cloudProducts() []product {
	return append(cloudEnvelopes(), cloudTrail())
}
