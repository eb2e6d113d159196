package dialect

func linuxProducts() []product {
	return nil
}
