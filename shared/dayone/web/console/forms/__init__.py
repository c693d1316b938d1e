"""What the console's forms need beyond their fields."""
