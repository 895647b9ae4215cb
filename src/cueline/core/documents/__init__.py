"""Documents and their items: how they are declared, read and edited."""
