package dialect

func cloudProducts() []product {
	return nil
}
