"""What a lab must pass before a site is built with it."""
