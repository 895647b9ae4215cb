"""Claims runs, and looks after the engines that do them."""
