"""Reading the likeliest documents of one class first, until it is safe to stop."""
