package dialect

func exportProducts() []product {
	return nil
}
