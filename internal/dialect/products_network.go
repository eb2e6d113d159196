package dialect

func networkProducts() []product {
	return nil
}
