"""Programs: actors that are `async` functions, and the lab that they make."""
